#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "backend/hardware/gpu_driver.h"
#include "backend/hardware/undo_file.h"
#include "base/log.h"
#include "settings/gpu.h"

namespace sluice {

// Finds the fan speed that holds a temperature. Each reading moves the speed by how far the GPU is from the
// target, and by how much it has warmed since the last.
class FanGovernor {
 public:
  int next(double celsius, double target, const KnobRange& range) {
    constexpr double per_degree_off = 0.3;
    constexpr double per_degree_warmer = 3;
    percent_ += per_degree_off * (celsius - target) + per_degree_warmer * (celsius - last_.value_or(celsius));
    percent_ =
        std::min<double>(std::max<double>(percent_, std::max(range.min, lowest_fan_percent)), range.max);
    last_ = celsius;
    return static_cast<int>(std::lround(percent_));
  }

 private:
  double percent_ = 60;
  std::optional<double> last_;
};

// Keeps one GPU's power limit, clocks and fans at the values that the user asked for, and touches nothing
// else. Each old value is on disk before its knob is set. A failure is logged and retried, and never thrown.
// The class is thread-safe.
class GpuControl {
 public:
  GpuControl(const std::optional<std::string>& pci_address, Log log);
  ~GpuControl() { restore(); }
  GpuControl(const GpuControl&) = delete;
  GpuControl& operator=(const GpuControl&) = delete;

  // Call this after each sensor reading. `driver` is null while none answers. The first call with a driver
  // also undoes what a crashed run has left. The driver controls the fans of a GPU that is too hot, or has no
  // temperature.
  void update(std::shared_ptr<GpuDriver> driver, const GpuSettings& settings, std::optional<double> celsius,
              bool is_too_hot = false);

  // The clock offsets are applied only while the GPU hashes.
  void set_hashing(bool is_hashing);

  // Restores the old values for good: nothing is set afterwards.
  void restore();

 private:
  struct Applied {
    int value = 0;
    std::optional<int> read_back;
  };
  struct Failure {
    std::set<std::string> texts;  // Each is logged once.
    int readings_to_wait = 0;
  };

  void resolve_wanted_values();
  void update_fan(std::optional<double> celsius);
  void forget_overridden_values();
  void undo_leftovers();
  bool take_undo_file();
  void release_fans_and_clocks();
  void apply();
  void set(Knob knob, int value);
  void undo(Knob knob);
  bool is_awaiting_retry(Knob knob) const;
  void fail(Knob knob, const std::string& text);

  Log log_;
  std::mutex mutex_;
  UndoFile undo_file_;
  std::shared_ptr<GpuDriver> driver_;
  GpuSettings settings_;
  std::map<Knob, int> wanted_;  // Within the GPU's ranges.
  std::map<Knob, Applied> applied_;
  std::map<Knob, int> logged_values_;
  std::map<Knob, Failure> failures_;
  KnobRange fan_range_;
  FanGovernor governor_;
  bool has_temperature_ = true;
  bool is_too_hot_ = false;
  bool is_hashing_ = false;
  bool is_restored_ = false;
};

// Restores the GPUs that a dead process has left set. False if there was none.
bool restore_abandoned_gpus(const Log& log);

// Throws UsageError for a value outside the GPU's range.
void check_gpu_settings(const std::optional<std::string>& pci_address, const GpuSettings& settings);

// The GPU's ranges, as in "power_limit 100 W to 370 W".
std::vector<std::string> describe_ranges(const GpuDriver& driver);

}  // namespace sluice
