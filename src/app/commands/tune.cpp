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
    try {
      plan_for({});
    } catch (const std::runtime_error& error) {
      log_.error("{}", error.what());
    }
    unsafe_ = store.unsafe_variants(device_, algorithm_);
    std::optional<Trial> best = store.find(device_, algorithm_);
    if (best) best = measure_saved(*best);
    const double score_to_replace = best ? best->score : 0;
    const TuningSearch search{
        .space = space_,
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
    const std::optional<KernelSettings> fitted = space_.fit(saved.settings);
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
    return fmt::format("{}{} with {}", format_score(trial.score), gain,
                       opencl::make_plan(device_, algorithm_, {}, Log()).summary());
  }

  opencl::Plan plan_for(const KernelSettings& candidate) {
    device_.tuned[std::string(algorithm_.name)] = candidate;
    return opencl::make_plan(device_, algorithm_, wanted_, Log());
  }

  std::string format_score(double score) const {
    return algorithm_.dual ? fmt::format("a score of {:.3f}", score) : format_hashrate(score);
  }

  // A pair's score is the sum of the fractions that its coins keep of their hashrates alone, which the first
  // trial tells. With a fixed dual_intensity they are not measured, and the first trial's count as halves.
  double score_of(const BenchResult& result) {
    if (!algorithm_.dual) return result.total();
    if (result.dual_total() == 0) throw std::runtime_error("the second coin cannot run beside its kernel");
    const auto [main, dual] = result.gpus.front().dual_fractions.value_or(std::pair(0.5, 0.5));
    if (!hashrates_alone_) hashrates_alone_ = {result.total() / main, result.dual_total() / dual};
    return result.total() / hashrates_alone_->first + result.dual_total() / hashrates_alone_->second;
  }

  std::optional<Trial> measure(const KernelSettings& candidate, double best_score) {
    const opencl::Plan plan = plan_for(candidate);
    const auto tell = [&](const std::string& outcome) {
      log_.info("[{:.0f} of {:.0f} s] {}: {}", since(start_).count(), time_.count(), plan.summary(), outcome);
    };
    // Only batches with scratch memory are long enough to be worth cutting short.
    const std::optional<double> to_beat =
        plan.scratch && !algorithm_.dual ? std::optional(best_score) : std::nullopt;
    try {
      if (std::ranges::count(unsafe_, variant_name(candidate)) > 0)
        throw std::runtime_error("it has failed in auto-tune");
      const BenchResult result = benchmark_->run_without_pause({.algorithm = algorithm_,
                                                                .devices = {device_},
                                                                .time = std::min(Seconds{1}, time_ / 20),
                                                                .height = app_.invocation.height,
                                                                .hashrate_to_beat = to_beat},
                                                               log_);
      const GpuStatus& gpu = result.gpus.front();
      if (gpu.settings.kernel != candidate.kernel) throw std::runtime_error("its kernel does not work");
      Trial trial{candidate, score_of(result)};
      // The driver may allow a kernel smaller work-groups than it allows the device.
      trial.settings.worksize = gpu.settings.worksize;
      // On a slow device, the worker has found a smaller batch.
      if (plan.scratch) trial.settings.intensity = gpu.batch_size * plan.threads;
      const bool is_lowered = trial.settings.worksize != candidate.worksize;
      tell(format_score(trial.score) +
           (algorithm_.dual ? fmt::format(", from {} and {}", format_hashrate(result.total()),
                                          format_hashrate(result.dual_total()))
                            : "") +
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
  TuningSpace space_ = tuning_space(device_, algorithm_, wanted_);
  std::vector<std::string> unsafe_;
  std::optional<std::pair<double, double>> hashrates_alone_;  // Of the coins of a pair.
  Log log_;
  std::unique_ptr<Benchmark> benchmark_ = app_.make_benchmark(app_.config().log.verbose ? app_.log : Log());
  Clock::time_point start_ = Clock::now();
  Seconds time_ = app_.invocation.seconds.value_or(default_tune_time);
  std::optional<double> automatic_score_;  // The first candidate's.
  bool is_saved_ = true;
};

}  // namespace

ExitStatus tune(const App& app) {
  if (app.invocation.efficiency) return tune_efficiency(app);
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
