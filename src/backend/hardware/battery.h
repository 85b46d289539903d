#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/stop.h"

namespace sluice {

// All of a machine's batteries together.
struct BatteryState {
  bool is_plugged_in = true;
  std::optional<double> percent;
  std::optional<double> celsius;
};

// Both return nothing if there is no answer. The second is for phones that deny access to /sys, and may take
// 5 s.
std::optional<BatteryState> read_power_supplies();
std::optional<BatteryState> ask_termux_for_battery(const Stop& stop);

// Decides whether the charge allows mining. A missing reading never ends a pause.
class BatteryGuard {
 public:
  // Returns the reason to pause, or nothing. Off the charger, mining pauses at `level` percent and below.
  // With `keeps_reserve`, a nearly empty battery pauses mining even on the charger, since a weak charger
  // gives less than the GPU takes.
  std::string update(const std::optional<BatteryState>& battery, std::uint32_t level, bool keeps_reserve);

 private:
  bool is_below_level_ = false;
  bool is_in_reserve_ = false;
};

}  // namespace sluice
