#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "backend/rig/rig.h"
#include "backend/tuning/kernel_comparison.h"
#include "backend/tuning/store.h"

namespace sluice {

// Runs a KernelComparison for each kind of GPU that mines an algorithm with no saved tuning, and saves the
// results. It stands between the miner and `Rig::assign`, on the thread that polls the rig.
//
// A candidate is saved as unsafe before each of its turns, and cleared afterwards, so that it stays unsafe if
// the process or the machine dies. The tuner must outlive the rig, whose end never comes if a driver hangs.
class AutoTuner {
 public:
  AutoTuner(bool is_allowed, Log log) : is_allowed_(is_allowed), log_(std::move(log)), store_(log_) {}
  ~AutoTuner();
  AutoTuner(const AutoTuner&) = delete;
  AutoTuner& operator=(const AutoTuner&) = delete;

  // In place of `Rig::assign`.
  void assign(Rig& rig, std::vector<Assignment> assignments, const DeviceSettings& settings);
  // A GPU's comparison waits for its first share.
  void count_find(std::size_t gpu) { wait_left_[gpu] = Seconds{0}; }
  // To be called several times a second.
  void update(Rig& rig, Seconds time);

 private:
  struct Run {
    opencl::Device device;
    const Algorithm& algorithm;
    Log log;
    KernelComparison comparison;
    std::vector<std::string> saved_unsafe;
  };

  bool may_tune(const Assignment& assignment) const;
  bool is_still_assigned(const Run& run) const;
  void start_run(const Assignment& assignment);
  // True if the run is over.
  bool update_run(Run& run, const std::vector<GpuStatus>& gpus, Seconds time);
  void save_unsafe(Run& run, bool is_ending);
  void finish(const Run& run);
  void write(std::function<void()> change);
  bool is_writing();
  void apply(Rig& rig, bool enables = false);  // A trial is no reason to try a disabled GPU again.

  bool is_allowed_;
  const Log log_;
  const TuningStore store_;
  std::vector<Assignment> assignments_;
  DeviceSettings settings_;
  std::map<std::size_t, Seconds> wait_left_;  // By GPU.
  std::list<Run> runs_;
  // By kind of GPU and algorithm. Unset: the comparison is under way, or has given no result.
  std::map<std::pair<std::string, std::string>, std::optional<KernelSettings>> results_;
  bool has_changes_ = false;  // That the rig has yet to get.
  std::list<std::shared_future<void>> writes_;
};

}  // namespace sluice
