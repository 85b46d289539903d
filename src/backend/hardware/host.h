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

// The machine around the GPUs: its battery, and whether somebody uses it. Any thread may ask.
class Host {
 public:
  struct View {
    Defaults defaults;
    Seconds sensor_time{};
    bool awaits_battery = false;  // It is watched, and has yet to answer or fail.
    std::optional<BatteryState> battery;
    // Why every GPU is to pause. Empty: not for that.
    std::string battery_reason;
    std::string owner_reason;
  };

  // It restores the GPUs that a crashed run has left set.
  Host(const DeviceSettings& settings, Log log);

  void configure(const DeviceSettings& settings);
  View view() const;
  Seconds tick() const { return tick_; }  // How soon a change is to be noticed.

  // For a way out on which no destructor runs. Nothing is set afterwards. A driver that hangs holds it up
  // for 2 s at most.
  void restore_gpus();
  void adopt(const std::shared_ptr<GpuControl>& control);

 private:
  DeviceSettings settings() const;
  void look_at_battery(const Stop& stop);
  void look_at_user();
  std::string idle_pause_reason(Seconds wanted);

  Log log_;
  const Seconds tick_;
  mutable std::mutex mutex_;
  DeviceSettings settings_;
  std::vector<std::weak_ptr<GpuControl>> controls_;
  bool is_ending_ = false;
  bool has_asked_battery_ = false;
  std::optional<BatteryState> battery_;
  std::string charge_reason_;
  std::optional<std::string> idle_reason_;

  // These belong to the two threads.
  Clock::time_point next_battery_look_;
  bool has_program_answered_ = false;
  ChargeGuard charge_guard_;
  std::unique_ptr<IdleClock> idle_clock_;
  Throttle idle_clock_search_{Seconds{2}};
  Ticker battery_ticker_;
  Ticker user_ticker_;
};

}  // namespace sluice
