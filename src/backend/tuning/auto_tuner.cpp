#include "backend/tuning/auto_tuner.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <stdexcept>
#include <utility>

#include "base/text.h"

namespace sluice {
namespace {

constexpr Seconds longest_wait_for_share{60};  // A solo miner may find none for days.

std::pair<std::string, std::string> result_key(const opencl::Device& device, std::string_view algorithm) {
  return {join({tuning_key(device), device.driver_version}), std::string(algorithm)};
}

// After a failure, a GPU runs smaller batches or other clocks, and its hashrates say nothing of the kernels.
bool has_had_trouble(const GpuStatus& gpu) {
  return gpu.disabled || gpu.errors > 0 || gpu.has_stock_clocks;
}

template <class Assignments>
auto* assignment_of(Assignments& assignments, std::size_t gpu) {
  const auto found =
      std::ranges::find(assignments, gpu, [](const Assignment& it) { return it.device.identity.index; });
  return found == assignments.end() ? nullptr : &*found;
}

}  // namespace

AutoTuner::~AutoTuner() {
  for (Run& run : runs_) save_unsafe(run, true);
  if (!writes_.empty()) writes_.back().wait();
}

void AutoTuner::assign(Rig& rig, std::vector<Assignment> assignments, const DeviceSettings& settings) {
  assignments_ = std::move(assignments);
  settings_ = settings;
  for (Assignment& assignment : assignments_) assignment.settings = settings;
  apply(rig, true);
}

// Without the cache, the GPU would wait for a compile at every turn. A pair finds its balance anew after each
// change of kernels, which takes too long.
bool AutoTuner::may_tune(const Assignment& assignment) const {
  const Algorithm* const algorithm = assignment.algorithm();
  return is_allowed_ && settings_.auto_tunes && settings_.uses_tuning && settings_.cache &&
         assignment.device.is_gpu && algorithm && !algorithm->dual &&
         !assignment.device.tuned.contains(algorithm->name);
}

bool AutoTuner::is_still_assigned(const Run& run) const {
  const Assignment* const assignment = assignment_of(assignments_, run.device.identity.index);
  return assignment && may_tune(*assignment) && assignment->algorithm() == &run.algorithm &&
         settings_.for_device(run.device.identity, run.algorithm) == run.comparison.space().fixed;
}

void AutoTuner::update(Rig& rig, Seconds time) {
  if (is_writing()) return;
  if (has_changes_) return apply(rig);
  const std::vector<GpuStatus> gpus = rig.status();
  runs_.remove_if([&](Run& run) { return update_run(run, gpus, time); });

  // Of several like GPUs the last one is taken, since the first often drives the screen.
  for (const GpuStatus& gpu : gpus | std::views::reverse) {
    const Assignment* const assignment = assignment_of(assignments_, gpu.index);
    const bool is_hashing = gpu.halt().empty() && !gpu.is_building && gpu.recent_rate > 0.0;
    if (!assignment || !is_hashing || !may_tune(*assignment) || has_had_trouble(gpu)) continue;
    Seconds& wait_left = wait_left_.try_emplace(gpu.index, longest_wait_for_share).first->second;
    wait_left -= time;
    if (wait_left <= Seconds{0}) start_run(*assignment);
  }
  if (has_changes_ && !is_writing()) apply(rig);
}

void AutoTuner::start_run(const Assignment& assignment) {
  const opencl::Device& device = assignment.device;
  const Algorithm* const algorithm = assignment.algorithm();
  if (!algorithm || !results_.try_emplace(result_key(device, algorithm->name)).second) return;
  const Log log = log_.named(device.label()).named("auto-tune");
  const std::vector<std::string> unsafe = store_.unsafe_variants(device, *algorithm);
  KernelComparison comparison(
      tuning_space(device, *algorithm, settings_.for_device(device.identity, *algorithm)), unsafe, log);
  if (comparison.is_done()) return;
  log.info("comparing the kernels of {} while it mines, which takes about a minute", algorithm->name);
  runs_.push_back({device, *algorithm, log, std::move(comparison), unsafe});
  has_changes_ = true;
}

bool AutoTuner::update_run(Run& run, const std::vector<GpuStatus>& gpus, Seconds time) {
  KernelComparison& comparison = run.comparison;
  const auto gpu = std::ranges::find(gpus, run.device.identity.index, &GpuStatus::index);
  if (gpu == gpus.end() || !is_still_assigned(run) || has_had_trouble(*gpu)) {
    const bool has_hung = gpu != gpus.end() && gpu->hung && comparison.on_trial();
    if (has_hung) {
      run.log.warning("{} is not tried again: the driver has stopped answering", comparison.candidate_name());
    } else {
      run.log.info("stopped, since the GPU has failed, or its coin or settings have changed");
      results_.erase(result_key(run.device, run.algorithm.name));
    }
    save_unsafe(run, !has_hung);
    return has_changes_ = true;
  }
  const auto orders = [&] { return std::pair(comparison.on_trial(), comparison.to_compile()); };
  const auto before = orders();
  const bool has_job = assignment_of(assignments_, gpu->index)->slot->current() != nullptr;
  comparison.update(*gpu, has_job ? time : Seconds{0});
  has_changes_ |= orders() != before;
  save_unsafe(run, false);
  if (comparison.is_done()) finish(run);
  return comparison.is_done();
}

void AutoTuner::save_unsafe(Run& run, bool is_ending) {
  std::vector<std::string> unsafe = run.comparison.unsafe();
  if (run.comparison.on_trial() && !is_ending) unsafe.push_back(run.comparison.candidate_name());
  if (std::exchange(run.saved_unsafe, unsafe) == unsafe) return;
  write([this, device = run.device, &algorithm = run.algorithm, unsafe] {
    store_.save_unsafe_variants(device, algorithm, unsafe);
  });
}

void AutoTuner::finish(const Run& run) {
  const std::optional<Trial> result = run.comparison.result();
  if (!result) return run.log.info("no clear result, so the automatic settings stay until the next start");
  results_[result_key(run.device, run.algorithm.name)] = result->settings;
  run.log.info("chose {}, at {} ({}), and saves that in {}", run.comparison.leader_name(),
               format_hashrate(result->score),
               result->settings == KernelSettings{}
                   ? "the automatic settings, since no other was clearly faster"
                   : fmt::format("{:+.1f}% over the automatic settings", 100 * (run.comparison.gain() - 1)),
               store_.path().string());
  write([this, device = run.device, &algorithm = run.algorithm, result] {
    store_.save(device, algorithm, *result);
  });
}

// On another thread, since the file is synced, and after the earlier writes.
void AutoTuner::write(std::function<void()> change) {
  const std::shared_future<void> last = writes_.empty() ? std::shared_future<void>() : writes_.back();
  writes_.emplace_back(std::async(std::launch::async, [last, change = std::move(change)] {
    if (last.valid()) last.wait();
    change();
  }));
}

bool AutoTuner::is_writing() {
  for (; !writes_.empty() && has_ended(writes_.front()); writes_.pop_front()) {
    try {
      writes_.front().get();
    } catch (const std::runtime_error& error) {
      if (std::exchange(is_allowed_, false))
        log_.warning("auto-tune is off, since its results cannot be saved: {}", error.what());
      runs_.clear();
      has_changes_ = true;
    }
  }
  return !writes_.empty();
}

void AutoTuner::apply(Rig& rig, bool enables) {
  has_changes_ = is_writing();  // No trial starts before the disk knows of it.
  std::vector<Assignment> assignments = assignments_;
  for (Assignment& assignment : assignments) {
    opencl::Device& device = assignment.device;
    for (const auto& [key, result] : results_) {
      if (result && settings_.uses_tuning && key == result_key(device, key.second))
        device.tuned.try_emplace(key.second, *result);
    }
  }
  for (const Run& run : runs_) {
    if (!is_still_assigned(run)) continue;
    Assignment& assignment = *assignment_of(assignments, run.device.identity.index);
    const std::optional<KernelSettings> trial = has_changes_ ? std::nullopt : run.comparison.on_trial();
    const KernelSettings running = trial.value_or(run.comparison.leader());
    if (running != KernelSettings{}) assignment.device.tuned[std::string(run.algorithm.name)] = running;
    assignment.trials = {
        .algorithm = &run.algorithm, .is_running = trial.has_value(), .next = run.comparison.to_compile()};
  }
  rig.assign(std::move(assignments), settings_, enables);
}

}  // namespace sluice
