#include "backend/tuning/benchmark.h"

#include <algorithm>
#include <cmath>
#include <ctime>

#include "backend/opencl/search/plan.h"
#include "base/errors.h"
#include "base/text.h"
#include "base/ticker.h"

namespace sluice {
namespace {

constexpr Seconds poll_time{0.02};
constexpr Seconds reading_time{0.5};
constexpr Seconds shortest_block{10};  // Where jobs come faster, they share blocks.
constexpr Seconds quick_job_time{1};

// Its nonces never run out, since every roll is the same input.
Job made_up_job(const Algorithm& algorithm, std::optional<std::uint64_t> asked_height,
                std::uint64_t blocks_later) {
  const Bytes input = from_hex(algorithm.known_answer.input).value();
  const std::uint64_t height = bench_height(algorithm, asked_height);
  return {
      .algorithm = &algorithm,
      .id = "bench",
      .input = input,
      .height = height + (algorithm.needs_height ? std::min(blocks_later, algorithm.max_height - height) : 0),
      .nonce_space = {.free_bits = algorithm.nonce.bits(), .rolls = UINT64_MAX},
      .rolled_input = [input](std::uint64_t) { return Bytes(input); }};
}

DeviceSettings with_frequent_readings(DeviceSettings settings) {
  settings.sensor_time = std::min(settings.sensor_time, reading_time);
  return settings;
}

// The main coin's, and then its guests.
std::vector<TaskStatus> tasks_of(const GpuStatus& gpu) {
  std::vector<TaskStatus> tasks = gpu.tasks;
  if (gpu.dual) tasks.insert(tasks.end(), gpu.dual->tasks.begin(), gpu.dual->tasks.end());
  return tasks;
}

// So far, over all GPUs.
struct Totals {
  double useful_hashes = 0;
  double dual_useful_hashes = 0;
  std::uint32_t dag_builds = 0;
};

Totals totals_of(const std::vector<GpuStatus>& gpus) {
  Totals totals;
  for (const GpuStatus& gpu : gpus) {
    for (const TaskStatus& task : gpu.tasks) totals.useful_hashes += task.useful_hashes;
    for (const TaskStatus& task : gpu.dual ? gpu.dual->tasks : std::vector<TaskStatus>{})
      totals.dual_useful_hashes += task.useful_hashes;
    totals.dag_builds += gpu.dag_builds;
  }
  return totals;
}

double hashrate_between(const GpuStatus& before, const GpuStatus& now) {
  double hashrate = 0;
  for (std::size_t task = 0; task < now.tasks.size() && !now.disabled; ++task) {
    const TaskStatus &first = before.tasks.at(task), &last = now.tasks[task];
    hashrate += (last.useful_hashes - first.useful_hashes) /
                Seconds(last.last_batch.end - first.last_batch.end).count();
  }
  return hashrate;
}

double sum_of(const std::map<std::size_t, double>& hashrates) {
  double sum = 0;
  for (const auto& [index, hashrate] : hashrates) sum += hashrate;
  return sum;
}

}  // namespace

double BenchResult::total() const {
  return sum_of(hashrates);
}

double BenchResult::dual_total() const {
  return sum_of(dual_hashrates);
}

std::optional<double> BenchResult::hashes_per_joule() const {
  return watts ? std::optional(total() / *watts) : std::nullopt;
}

std::string format_efficiency(double hashes_per_joule) {
  std::string text = format_hashrate(hashes_per_joule);
  text.back() = 'J';
  return text;
}

std::uint64_t bench_height(const Algorithm& algorithm, std::optional<std::uint64_t> asked) {
  return asked.value_or(std::max(algorithm.bench_height, algorithm.known_answer.height));
}

Benchmark::Benchmark(DeviceSettings settings, Seconds probe_interval, Log log, const Stop& stop,
                     std::function<void()> on_hang)
    : settings_(with_frequent_readings(std::move(settings))),
      log_(std::move(log)),
      stop_(stop),
      on_hang_(std::move(on_hang)),
      rig_(settings_, {.probe_interval = probe_interval, .awaits_other_work = false}, log_) {}

BenchResult Benchmark::run_without_pause(const BenchRequest& request, const Log& log) {
  constexpr int most_tries = 4;
  for (int tries = 1;; ++tries) {
    BenchResult result = run(request);
    if (!result.was_paused) return result;
    const bool is_last = tries == most_tries;
    log.warning("the GPU paused meanwhile, so {}",
                is_last ? "the next hashrate is too low" : "it measures again");
    if (is_last) return result;
  }
}

BenchResult Benchmark::run(const BenchRequest& request) {
  for (const GpuStatus& gpu : rig_.status()) earlier_errors_[gpu.index] = gpu.errors;
  slot_ = std::make_shared<JobSlot>(&request.algorithm.first());
  dual_slot_ = request.algorithm.dual ? std::make_shared<JobSlot>(request.algorithm.dual) : nullptr;
  post_job(request);
  post_dual_job(request);
  std::vector<Assignment> assignments;
  assignments.reserve(request.devices.size());
  for (const opencl::Device& device : request.devices) assignments.push_back({device, slot_, dual_slot_});
  rig_.assign(std::move(assignments), settings_);

  BenchResult result{.gpus = await_batches_after(request, Clock::now())};
  has_paused_ = false;
  log_.verbose("the warm-up is over");
  // The first batch is a few percent slow, since its launches start tiny. It only tells a clear loser.
  const GpuStatus& first = result.gpus.front();
  const auto [start, end, hashes] = first.tasks.size() == 1 ? first.tasks.front().last_batch : BatchTiming{};
  const Seconds time = end - start;
  if (!dual_slot_ && time > 1.5 * request.time &&
      hashes / time.count() < 0.85 * request.hashrate_to_beat.value_or(0)) {
    result.hashrates[first.index] = hashes / time.count();
  } else {
    measure(request, result);
  }
  result.was_paused = has_paused_;
  slot_->post(nullptr);
  if (dual_slot_) dual_slot_->post(nullptr);
  return result;
}

ethash::LightCaches::Pointer Benchmark::order_light_cache(const BenchRequest& request) const try {
  const Algorithm& algorithm = request.algorithm.first();
  const opencl::Family& family = opencl::family_of(algorithm);
  if (!family.dag) return nullptr;
  const opencl::Plan plan = opencl::make_plan(request.devices.front(), algorithm, {}, Log());
  const auto epoch = family.dag(algorithm, plan, bench_height(algorithm, request.height)).light_cache;
  return epoch ? rig_.light_caches().order(*epoch) : nullptr;
} catch (const NoDeviceError&) {
  return nullptr;  // The run will report it.
}

void Benchmark::measure(const BenchRequest& request, BenchResult& result) {
  const Progress progress(log_, fmt::format("measuring {}", request.algorithm.name));
  wait(std::min(request.time / 4, Seconds{0.5}));  // Launches grow to their full length.
  const Gpus before = rig_.status();
  const Clock::time_point start = Clock::now();
  const std::clock_t cpu_start = std::clock();
  measure_watts(request.time, result);
  result.host_cpu = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC / since(start).count();

  result.gpus = await_batches_after(request, Clock::now());
  for (std::size_t i = 0; i < before.size(); ++i) {
    const GpuStatus& gpu = result.gpus[i];
    result.hashrates[gpu.index] = hashrate_between(before[i], gpu);
    if (gpu.dual) result.dual_hashrates[gpu.index] = hashrate_between(*before[i].dual, *gpu.dual);
    for (const TaskStatus& task : tasks_of(gpu)) result.checked += task.checked;
  }
  if (request.job_time) measure_effective_hashrate(request, *request.job_time, result);
}

void Benchmark::measure_watts(Seconds time, BenchResult& result) {
  std::map<std::size_t, double> sums;
  double readings = 0;
  for (const Clock::time_point start = Clock::now(); since(start) < time; ++readings) {
    wait(std::min(reading_time, time - since(start)));
    for (const GpuStatus& gpu : rig_.status())
      sums[gpu.index] += gpu.disabled ? 0 : gpu.reading.watts.value_or(NAN);
  }
  if (sum_of(sums) > 0) result.watts = sum_of(sums) / readings;
  for (const auto& [gpu, sum] : sums) {
    if (sum > 0) result.gpu_watts[gpu] = sum / readings;
  }
}

// Jobs come as blocks do, each at any moment, except that their number is fixed: that keeps the mean.
void Benchmark::measure_effective_hashrate(const BenchRequest& request, Seconds job_time,
                                           BenchResult& result) {
  const std::uint32_t jobs =
      request.jobs.value_or(static_cast<std::uint32_t>(std::max(std::round(request.time / job_time), 2.0)));
  const auto jobs_in_block = static_cast<std::size_t>(std::ceil(shortest_block / job_time));
  const Seconds window = job_time * static_cast<double>(jobs);
  // When each comes, and whether it is for a pair's second coin, which gets as many.
  std::vector<std::pair<Seconds, bool>> times{{Seconds{0}, false}};
  const auto any_time = [&] { return window * (static_cast<double>(random_integer()) * 0x1p-64); };
  while (times.size() < jobs) times.emplace_back(any_time(), false);
  while (dual_slot_ && times.size() < std::size_t{2} * jobs) times.emplace_back(any_time(), true);
  std::ranges::sort(times);

  // Two jobs teach the pace, for which launches shorten. A short window would overweigh those before.
  for (int lesson = 0; lesson < 2 && job_time <= quick_job_time; ++lesson) {
    post_job(request);
    wait(job_time);
  }

  const Totals before = totals_of(rig_.status());
  const Clock::time_point start = Clock::now();
  std::size_t main_jobs = 0;
  for (const auto& [time, is_dual] : times) {
    wait(time - since(start));
    is_dual ? post_dual_job(request) : post_job(request, 1 + main_jobs++ / jobs_in_block);
  }
  wait(window - since(start));
  const Totals now = totals_of(rig_.status());
  const double seconds = since(start).count();
  result.effective_hashrate = (now.useful_hashes - before.useful_hashes) / seconds;
  if (dual_slot_)
    result.dual_effective_hashrate = (now.dual_useful_hashes - before.dual_useful_hashes) / seconds;
  result.dag_builds = now.dag_builds - before.dag_builds;
}

void Benchmark::post_job(const BenchRequest& request, std::uint64_t blocks_later) {
  slot_->post(issuer_.issue(made_up_job(request.algorithm.first(), request.height, blocks_later)));
}

void Benchmark::post_dual_job(const BenchRequest& request) {
  if (dual_slot_) dual_slot_->post(dual_issuer_.issue(made_up_job(*request.algorithm.dual, std::nullopt, 0)));
}

Benchmark::Gpus Benchmark::await_batches_after(const BenchRequest& request, Clock::time_point time) {
  const auto has_batch = [&](const TaskStatus& it) {
    return it.checked > 0 && !it.is_warming_up && it.last_batch.end >= time;
  };
  for (;;) {
    wait(poll_time);
    Gpus gpus = rig_.status();
    bool has_all = true;
    for (const GpuStatus& gpu : gpus) {
      if (std::ranges::any_of(tasks_of(gpu), &TaskStatus::wrong))
        throw std::runtime_error(fmt::format("GPU {} gave wrong hashes, so it has no hashrate", gpu.index));
      if (gpu.errors > earlier_errors_[gpu.index])
        throw std::runtime_error(fmt::format("GPU {} has failed, so it has no hashrate", gpu.index));
      const bool has_run_a_second = !gpu.tasks.empty() && gpu.tasks.front().busy > Seconds{1};
      if (has_run_a_second && !has_paused_ &&
          gpu.recent_rate.value_or(INFINITY) < request.hashrate_to_beat.value_or(0) / 3)
        throw std::runtime_error("far too slow");
      has_all &= gpu.disabled || (!gpu.tasks.empty() && std::ranges::all_of(tasks_of(gpu), has_batch));
    }
    if (std::ranges::all_of(gpus, &GpuStatus::disabled)) {
      wait({});  // So that the rig logs why.
      throw NoDeviceError(fmt::format("no device can run {}", request.algorithm.name));
    }
    if (has_all) return gpus;
  }
}

void Benchmark::wait(Seconds time) {
  const Clock::time_point start = Clock::now();
  do {
    stop_.sleep(std::min(poll_time, time - since(start)));
    for (const GpuEvent& event : rig_.poll()) {
      has_paused_ |= event.kind == "card-paused" || event.kind == "card-resumed";
      if (std::ranges::any_of(rig_.status(), &GpuStatus::hung)) on_hang_();
    }
  } while (since(start) < time);
}

}  // namespace sluice
