#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "backend/hardware/battery.h"
#include "base/log.h"
#include "base/ticker.h"
#include "platform/machine.h"
#include "settings/gpu.h"

namespace sluice {

class GpuControl;

// Watches the machine's battery, and whether somebody is using the machine. The class is thread-safe.
class Host {
 public:
  struct View {
    Defaults defaults;
    Seconds sensor_time{};
    bool awaits_battery = false;  // The first reading of the battery is under way.
    std::optional<BatteryState> battery;
    // Why every GPU is to pause. Empty: not for that.
    std::string battery_reason;
    std::string owner_reason;
  };

  // Restores the GPUs that a crashed run has left set.
  Host(const DeviceSettings& settings, Log log);

  void configure(const DeviceSettings& settings);
  View view() const;
  Seconds tick() const { return tick_; }  // How often to poll for changes.

  // For a forced exit, in which no destructor runs. Nothing is set afterwards. A hung driver delays the call
  // by 2 s at most.
  void restore_gpus();
  void add_gpu(const std::shared_ptr<GpuControl>& control);

 private:
  DeviceSettings settings() const;
  void check_battery(const Stop& stop);
  void check_idleness();
  std::string idle_pause_reason(Seconds wanted);

  Log log_;
  const Seconds tick_;
  mutable std::mutex mutex_;
  DeviceSettings settings_;
  std::vector<std::weak_ptr<GpuControl>> controls_;
  bool is_exiting_ = false;
  bool has_asked_battery_ = false;
  std::optional<BatteryState> battery_;
  std::string charge_reason_;
  std::optional<std::string> idle_reason_;

  // Only the two tickers' threads use these.
  Clock::time_point next_battery_check_;
  bool has_program_answered_ = false;
  BatteryGuard battery_guard_;
  std::unique_ptr<IdleClock> idle_clock_;
  Throttle idle_clock_search_{Seconds{2}};
  Ticker battery_ticker_;
  Ticker user_ticker_;
};

}  // namespace sluice
