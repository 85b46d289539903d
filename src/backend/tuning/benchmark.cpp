#include "backend/tuning/benchmark.h"

#include <algorithm>
#include <cmath>
#include <ctime>

#include "backend/opencl/search/plan.h"
#include "backend/rig/rig.h"
#include "base/errors.h"
#include "base/progress.h"

namespace sluice {
namespace {

constexpr Seconds poll_time{0.02};
constexpr Seconds reading_time{0.5};
constexpr Seconds shortest_block{10};  // Where jobs come faster, they share blocks.
constexpr Seconds quick_job_time{1};

// The batches that have ended, for the benchmark's thread to read.
class Ledger {
 public:
  void add(const BatchRecord& batch) {
    const std::scoped_lock lock(mutex_);
    batches_.push_back(batch);
    table_builds_[batch.gpu] = batch.table_builds;
    if (!batch.is_warming_up) last_end_[{batch.gpu, batch.thread}] = batch.end;
  }

  bool has_batch_after(std::size_t gpu, std::uint32_t thread, Clock::time_point time) const {
    const std::scoped_lock lock(mutex_);
    const auto last = last_end_.find({gpu, thread});
    return last != last_end_.end() && last->second >= time;
  }

  double hashes_within(std::size_t gpu, Clock::time_point start, Clock::time_point end) const {
    const std::scoped_lock lock(mutex_);
    double hashes = 0;
    for (const BatchRecord& batch : batches_) {
      if (batch.gpu != gpu || batch.end <= start || batch.start >= end) continue;
      const Seconds inside = std::min(batch.end, end) - std::max(batch.start, start);
      hashes += batch.hashes * (batch.end > batch.start ? inside / (batch.end - batch.start) : 1);
    }
    return hashes;
  }

  std::uint32_t table_builds() const {
    const std::scoped_lock lock(mutex_);
    std::uint32_t builds = 0;
    for (const auto& [gpu, count] : table_builds_) builds += count;
    return builds;
  }

  std::optional<BatchRecord> first() const {
    const std::scoped_lock lock(mutex_);
    return batches_.empty() ? std::nullopt : std::optional(batches_.front());
  }

 private:
  mutable std::mutex mutex_;
  std::vector<BatchRecord> batches_;
  std::map<std::pair<std::size_t, std::uint32_t>, Clock::time_point> last_end_;
  std::map<std::size_t, std::uint32_t> table_builds_;
};

// Its nonces never run out, since every roll is the same input.
Job made_up_job(const BenchRequest& request, std::uint64_t blocks_later) {
  const Algorithm& algorithm = request.algorithm;
  const Bytes input = from_hex(algorithm.known_answer.input).value();
  const std::uint64_t height = bench_height(algorithm, request.height);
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

class Benchmark {
 public:
  Benchmark(const BenchRequest& request, const Log& log, const Stop& stop)
      : request_(request),
        log_(log),
        stop_(stop),
        rig_(request.settings,
             {.probe_interval = Seconds{3},
              .awaits_other_work = false,
              .on_batch = [this](const BatchRecord& batch) { ledger_.add(batch); },
              .on_gpu_lost =
                  [this](GpuLoss loss) {
                    if (loss == GpuLoss::hung) request_.on_hang();
                  }},
             log) {
    rig_.assign({{request.devices, board_}}, with_frequent_readings(request.settings));
  }

  BenchResult run() {
    post_job();
    await_batches_after(Clock::now());
    const std::uint64_t turns_before = pauses_and_resumptions();
    log_.verbose("the warm-up is over");
    BenchResult result = measure();
    result.was_paused = pauses_and_resumptions() != turns_before;
    result.gpus = rig_.status();
    for (const GpuStatus& gpu : result.gpus) result.checked += gpu.checked;
    return result;
  }

 private:
  BenchResult measure() {
    const BatchRecord first = ledger_.first().value();
    const Seconds first_time = first.end - first.start;
    const double first_rate = first.hashes / first_time.count();
    // The first batch is a few percent slow, since its launches start tiny. It only tells a clear loser.
    if (first_time > 1.5 * request_.time && threads_of(0) == 1 &&
        first_rate < 0.85 * request_.rate_to_beat.value_or(0)) {
      return {.rates = {{first.gpu, first_rate}}};
    }

    const Progress progress(log_, fmt::format("measuring {}", request_.algorithm.name));
    stop_.sleep(std::min(request_.time / 4, Seconds{0.5}));  // Launches grow to their full length.
    const Clock::time_point start = Clock::now();
    const std::clock_t cpu_start = std::clock();
    const std::optional<double> watts = mean_watts_until(after(request_.time, start));
    const Clock::time_point end = Clock::now();
    const double seconds = Seconds(end - start).count();
    BenchResult result{.host_cpu = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC / seconds,
                       .watts = watts};

    await_batches_after(end);
    for (const GpuStatus& gpu : rig_.status())
      result.rates[gpu.index] = gpu.disabled ? 0 : ledger_.hashes_within(gpu.index, start, end) / seconds;
    if (request_.job_time) measure_useful_rate(*request_.job_time, result);
    return result;
  }

  std::optional<double> mean_watts_until(Clock::time_point end) const {
    double sum = 0, readings = 0;
    while (Clock::now() < end) {
      stop_.sleep(std::min<Seconds>(reading_time, end - Clock::now()));
      ++readings;
      for (const GpuStatus& gpu : rig_.status()) sum += gpu.disabled ? 0 : gpu.reading.watts.value_or(NAN);
    }
    return sum > 0 ? std::optional(sum / readings) : std::nullopt;
  }

  // Jobs come as blocks do, each at any moment, except that their number is fixed: that keeps the mean.
  void measure_useful_rate(Seconds job_time, BenchResult& result) {
    const std::uint32_t jobs = request_.jobs.value_or(
        static_cast<std::uint32_t>(std::max(std::round(request_.time / job_time), 2.0)));
    const auto jobs_in_block = static_cast<std::size_t>(std::ceil(shortest_block / job_time));
    const Seconds window = job_time * static_cast<double>(jobs);
    std::vector<Seconds> times{Seconds{0}};
    while (times.size() < jobs) times.push_back(window * (static_cast<double>(random_integer()) * 0x1p-64));
    std::ranges::sort(times);

    // Two jobs teach the pace, for which launches shorten. A short window would overweigh those before.
    for (int lesson = 0; lesson < 2 && job_time <= quick_job_time; ++lesson) {
      post_job();
      stop_.sleep(job_time);
    }

    const std::uint32_t builds_before = ledger_.table_builds();
    const Clock::time_point start = Clock::now();
    for (std::size_t job = 0; job < jobs; ++job) {
      stop_.sleep(times[job] - since(start));
      post_job(1 + job / jobs_in_block);
    }
    stop_.sleep(window - since(start));
    board_->post(nullptr);
    const Clock::time_point end = Clock::now();
    double hashes = 0;
    for (const GpuStatus& gpu : rig_.status()) hashes += ledger_.hashes_within(gpu.index, start, end);
    result.useful_rate = hashes / Seconds(end - start).count();
    result.rebuilds = ledger_.table_builds() - builds_before;
  }

  void post_job(std::uint64_t blocks_later = 0) {
    board_->post(issuer_.issue(made_up_job(request_, blocks_later)));
  }

  std::uint64_t pauses_and_resumptions() const {
    std::uint64_t turns = 0;
    for (const GpuStatus& gpu : rig_.status()) turns += gpu.rest.turns;
    return turns;
  }

  std::uint32_t threads_of(std::size_t device) const {
    return opencl::threads_for(request_.devices[device], request_.algorithm, request_.settings);
  }

  bool has_batches_after(Clock::time_point time) const {
    const std::vector<GpuStatus> gpus = rig_.status();
    for (const GpuStatus& gpu : gpus) {
      if (gpu.wrong > 0)
        throw std::runtime_error(fmt::format("GPU {} gave wrong hashes, so it has no rate", gpu.index));
      if (gpu.errors > 0)
        throw std::runtime_error(fmt::format("GPU {} has failed, so it has no rate", gpu.index));
      if (gpu.recent_rate && *gpu.recent_rate < request_.rate_to_beat.value_or(0) / 3)
        throw std::runtime_error("far too slow");
    }
    if (std::ranges::all_of(gpus, &GpuStatus::disabled)) {
      throw NoDeviceError(fmt::format("no device can run {}", request_.algorithm.name));
    }
    for (std::size_t i = 0; i < gpus.size(); ++i) {
      for (std::uint32_t thread = 0; thread < threads_of(i) && !gpus[i].disabled; ++thread) {
        if (gpus[i].checked == 0 || !ledger_.has_batch_after(gpus[i].index, thread, time)) return false;
      }
    }
    return true;
  }

  void await_batches_after(Clock::time_point time) const {
    while (!has_batches_after(time)) stop_.sleep(poll_time);
  }

  const BenchRequest& request_;
  const Log& log_;
  const Stop& stop_;
  Ledger ledger_;
  JobIssuer issuer_;
  std::shared_ptr<JobSlot> board_ = std::make_shared<JobSlot>(&request_.algorithm);
  Rig rig_;
};

}  // namespace

double BenchResult::total() const {
  double sum = 0;
  for (const auto& [index, rate] : rates) sum += rate;
  return sum;
}

std::optional<double> BenchResult::hashes_per_joule() const {
  return watts ? std::optional(total() / *watts) : std::nullopt;
}

std::uint64_t bench_height(const Algorithm& algorithm, std::optional<std::uint64_t> asked) {
  return asked.value_or(std::max(algorithm.bench_height, algorithm.known_answer.height));
}

BenchResult run_benchmark(const BenchRequest& request, const Log& log, const Stop& stop) {
  return Benchmark(request, log, stop).run();
}

}  // namespace sluice
