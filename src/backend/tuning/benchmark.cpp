#include "backend/tuning/benchmark.h"

#include <algorithm>
#include <ctime>

#include "backend/opencl/search/plan.h"
#include "backend/rig/rig.h"
#include "base/errors.h"
#include "base/progress.h"

namespace sluice {
namespace {

constexpr Seconds poll_time{0.02};

// The batches that have ended, for the benchmark's thread to read.
class Ledger {
 public:
  void add(const BatchRecord& batch) {
    const std::scoped_lock lock(mutex_);
    batches_.push_back(batch);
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

  std::optional<BatchRecord> first() const {
    const std::scoped_lock lock(mutex_);
    return batches_.empty() ? std::nullopt : std::optional(batches_.front());
  }

 private:
  mutable std::mutex mutex_;
  std::vector<BatchRecord> batches_;
  std::map<std::pair<std::size_t, std::uint32_t>, Clock::time_point> last_end_;
};

// Its nonces never run out, since every roll is the same input.
Job made_up_job(const BenchRequest& request) {
  const Algorithm& algorithm = request.algorithm;
  const Bytes input = from_hex(algorithm.known_answer.input).value();
  return {.algorithm = &algorithm,
          .id = "bench",
          .input = input,
          .height = request.height.value_or(std::max(algorithm.bench_height, algorithm.known_answer.height)),
          .nonce_space = {.free_bits = algorithm.nonce.bits(), .rolls = UINT64_MAX},
          .rolled_input = [input](std::uint64_t) { return Bytes(input); }};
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
              .on_card_lost =
                  [this](CardLoss loss) {
                    if (loss == CardLoss::hung) request_.on_hang();
                  }},
             log) {
    rig_.assign({{request.devices, board_}}, request.settings);
  }

  BenchResult run() {
    post_job();
    await_batches_after(Clock::now());
    log_.verbose("the warm-up is over");
    BenchResult result = measure();
    result.gpus = rig_.status();
    for (const CardStatus& gpu : result.gpus) result.checked += gpu.checked;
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
    const Seconds settling =
        std::min(request_.time / 4, Seconds{0.5});  // Launches grow to their full length.
    stop_.sleep(settling);
    const Clock::time_point first_job = Clock::now();
    if (request_.job_time) {
      post_job();
      stop_.sleep(settling);
    }
    const Clock::time_point start = Clock::now();
    const std::clock_t cpu_start = std::clock();
    stop_.sleep(request_.time);
    const Clock::time_point end = Clock::now();
    const double seconds = Seconds(end - start).count();
    BenchResult result{.host_cpu = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC / seconds};

    await_batches_after(end);
    for (const CardStatus& gpu : rig_.status())
      result.rates[gpu.index] = gpu.retired ? 0 : ledger_.hashes_within(gpu.index, start, end) / seconds;
    if (request_.job_time) result.useful_rate = measure_useful_rate(first_job);
    return result;
  }

  // Over a job's whole life: the one that has served so far if there is time left, and else a new one.
  double measure_useful_rate(Clock::time_point start) {
    if (since(start) > *request_.job_time) {
      start = Clock::now();
      post_job();
    }
    stop_.sleep(*request_.job_time - since(start));
    board_->post(nullptr);
    const Clock::time_point end = Clock::now();
    double hashes = 0;
    for (const CardStatus& gpu : rig_.status()) hashes += ledger_.hashes_within(gpu.index, start, end);
    return hashes / Seconds(end - start).count();
  }

  void post_job() { board_->post(issuer_.issue(made_up_job(request_))); }

  std::uint32_t threads_of(std::size_t device) const {
    return opencl::threads_for(request_.devices[device], request_.algorithm, request_.settings);
  }

  bool has_batches_after(Clock::time_point time) const {
    const std::vector<CardStatus> gpus = rig_.status();
    for (const CardStatus& gpu : gpus) {
      if (gpu.wrong > 0)
        throw std::runtime_error(fmt::format("GPU {} gave wrong hashes, so it has no rate", gpu.index));
      if (gpu.errors > 0)
        throw std::runtime_error(fmt::format("GPU {} has failed, so it has no rate", gpu.index));
      if (gpu.recent_rate && *gpu.recent_rate < request_.rate_to_beat.value_or(0) / 3)
        throw std::runtime_error("far too slow");
    }
    if (std::ranges::all_of(gpus, &CardStatus::retired)) {
      throw NoDeviceError(fmt::format("no device can run {}", request_.algorithm.name));
    }
    for (std::size_t i = 0; i < gpus.size(); ++i) {
      for (std::uint32_t thread = 0; thread < threads_of(i) && !gpus[i].retired; ++thread) {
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
  std::shared_ptr<JobBoard> board_ = std::make_shared<JobBoard>(&request_.algorithm);
  Rig rig_;
};

}  // namespace

double BenchResult::total() const {
  double sum = 0;
  for (const auto& [index, rate] : rates) sum += rate;
  return sum;
}

BenchResult run_benchmark(const BenchRequest& request, const Log& log, const Stop& stop) {
  return Benchmark(request, log, stop).run();
}

}  // namespace sluice
