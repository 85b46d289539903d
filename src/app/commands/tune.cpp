#include <fmt/format.h>
#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>
#include "app/commands.h"
#include "backend/opencl/search/plan.h"
#include "backend/tuning/benchmark.h"
#include "backend/tuning/search.h"
#include "backend/tuning/store.h"
#include "base/text.h"

namespace sluice {
namespace {

constexpr Seconds default_tune_time{60};
constexpr int most_tries = 4;

// Candidates run as the device's tuning, through the miner's own workers, so the user's settings still win.
class Tuner {
 public:
  Tuner(const App& app, opencl::Device device, const Algorithm& algorithm)
      : app_(app),
        device_(std::move(device)),
        algorithm_(algorithm),
        wanted_(app.config().devices.for_device(device_.identity, algorithm)),
        log_(app.log.named(device_.label()).named(algorithm.name)) {}

  ExitStatus run(const TuningStore& store) {
    std::optional<Trial> best = store.find(device_, algorithm_);
    if (best) best = measure_saved(*best);
    const double score_to_replace = best ? best->score : 0;
    const TuningSearch search{
        .family = opencl::family_of(algorithm_),
        .device = device_,
        .fixed = wanted_,
        .fit = [this](const KernelSettings& it) { return fit(it); },
        .measure = [this](const KernelSettings& it,
                          double best_score) { return measure_candidate(it, best_score); },
        .has_time = [this] { return since(start_) < time_; },
        .on_leader =
            [&](const Trial& it) {
              if (it.score > score_to_replace) save(store, best.emplace(it));
            }};
    search.run();
    print_result(
        fmt::format("{}: {}: {}\n", device_.label(), algorithm_.name,
                    !best ? "no settings work"
                          : describe(*best) + (best->score > score_to_replace ? "" : ", as saved before")));
    return !best ? ExitStatus::no_device : is_saved_ ? ExitStatus::done : ExitStatus::failure;
  }

 private:
  // What the user's settings would change is not run, and keeps the hashrate that it had.
  std::optional<Trial> measure_saved(const Trial& saved) {
    if (wanted_.over(saved.settings) != saved.settings.over(wanted_)) return saved;
    const std::optional<KernelSettings> fitted = fit(saved.settings);
    return fitted ? measure(*fitted, 0) : std::nullopt;
  }

  std::optional<Trial> measure_candidate(const KernelSettings& candidate, double best_score) {
    std::optional<Trial> trial = measure(candidate, best_score);
    if (!automatic_score_) automatic_score_ = trial ? trial->score : 0;
    return trial;
  }

  void save(const TuningStore& store, const Trial& trial) try {
    store.save(device_, algorithm_, trial);
    is_saved_ = true;
  } catch (const std::runtime_error& error) {
    if (std::exchange(is_saved_, false))
      log_.error("the result cannot be saved, and is only printed: {}", error.what());
  }

  std::string describe(const Trial& trial) {
    const double automatic = automatic_score_.value_or(0);
    const std::string gain = automatic > 0 ? fmt::format(" ({:+.1f}% over the automatic settings)",
                                                         100 * (trial.score / automatic - 1))
                                           : "";
    device_.tuned[std::string(algorithm_.name)] = trial.settings;
    return fmt::format("{}{} with {}", format_hashrate(trial.score), gain,
                       opencl::make_plan(device_, algorithm_, {}, Log()).summary());
  }

  opencl::Plan plan_for(const KernelSettings& candidate) {
    device_.tuned[std::string(algorithm_.name)] = candidate;
    return opencl::make_plan(device_, algorithm_, wanted_, Log());
  }

  std::optional<KernelSettings> fit(const KernelSettings& candidate) try {
    opencl::check_settings(algorithm_, candidate);
    const opencl::Plan plan = plan_for(candidate);
    KernelSettings fitted = plan.settings();
    // Without scratch memory, the launch time sets the batch.
    fitted.intensity = plan.scratch ? std::optional(plan.intensity * plan.threads) : std::nullopt;
    return fitted;
  } catch (const std::runtime_error& error) {
    if (candidate == KernelSettings{}) log_.error("{}", error.what());
    return std::nullopt;
  }

  // A pause would make good settings lose, so they get further tries.
  BenchResult benchmark(std::optional<double> to_beat) const {
    for (int tries = 1;; ++tries) {
      BenchResult result = benchmark_->run({.algorithm = algorithm_,
                                            .devices = {device_},
                                            .time = std::min(Seconds{1}, time_ / 20),
                                            .height = app_.invocation.height,
                                            .hashrate_to_beat = to_beat});
      if (!result.was_paused) return result;
      const bool is_last = tries == most_tries;
      log_.warning("the GPU paused meanwhile, so {}",
                   is_last ? "the next hashrate is too low" : "it measures again");
      if (is_last) return result;
    }
  }

  std::optional<Trial> measure(const KernelSettings& candidate, double best_score) {
    const opencl::Plan plan = plan_for(candidate);
    const auto tell = [&](const std::string& outcome) {
      log_.info("[{:.0f} of {:.0f} s] {}: {}", since(start_).count(), time_.count(), plan.summary(), outcome);
    };
    // Only batches with scratch memory are long enough to be worth cutting short.
    const std::optional<double> to_beat = plan.scratch ? std::optional(best_score) : std::nullopt;
    try {
      const BenchResult result = benchmark(to_beat);
      const GpuStatus& gpu = result.gpus.front();
      if (gpu.settings.kernel != candidate.kernel) throw std::runtime_error("its kernel does not work");
      Trial trial{candidate, result.total()};
      // The driver may allow a kernel smaller work-groups than it allows the device.
      trial.settings.worksize = gpu.settings.worksize;
      // On a slow device, the worker has found a smaller batch.
      if (plan.scratch) trial.settings.intensity = gpu.batch_size * plan.threads;
      const bool is_lowered = trial.settings.worksize != candidate.worksize;
      tell(format_hashrate(trial.score) +
           (is_lowered ? fmt::format(", at the driver's worksize of {}", *trial.settings.worksize) : ""));
      return trial;
    } catch (const std::runtime_error& error) {
      tell(fmt::format("skipped: {}", error.what()));
      return std::nullopt;
    }
  }

  const App& app_;
  opencl::Device device_;
  const Algorithm& algorithm_;
  KernelSettings wanted_;
  Log log_;
  std::unique_ptr<Benchmark> benchmark_ = app_.make_benchmark(app_.config().log.verbose ? app_.log : Log());
  Clock::time_point start_ = Clock::now();
  Seconds time_ = app_.invocation.seconds.value_or(default_tune_time);
  std::optional<double> automatic_score_;  // The first candidate's.
  bool is_saved_ = true;
};

}  // namespace

ExitStatus tune(const App& app) {
  const std::vector<opencl::Device> devices = app.open_devices();
  const TuningStore store(app.log);
  app.log.info("the best settings so far are saved in {}, so Ctrl+C loses nothing", store.path().string());
  ExitStatus status = ExitStatus::done;
  for (const Algorithm* algorithm : app.chosen_algorithms(devices)) {
    std::set<std::string> kinds;
    for (const opencl::Device& device : app.devices_for(*algorithm, devices)) {
      if (kinds.insert(tuning_key(device)).second)
        status = std::max(status, Tuner(app, device, *algorithm).run(store));
    }
  }
  return status;
}

}  // namespace sluice
