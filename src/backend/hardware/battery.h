#pragma once

#include <mutex>
#include <optional>
#include "base/log.h"
#include "base/ticker.h"

namespace sluice {

struct BatteryState {
  bool is_plugged_in = true;
  std::optional<double> percent;
  std::optional<double> celsius;
};

// Watches the machine's battery: through /sys, or where Android denies that, through Termux:API.
class Battery {
 public:
  Battery(Seconds sensor_time, bool has_termux, Log log);

  bool has_been_asked() const;
  // Nothing while it cannot be read.
  std::optional<BatteryState> state() const;

 private:
  void poll(const Stop& stop);
  std::optional<BatteryState> ask_termux(const Stop& stop);

  Log log_;
  Seconds sensor_time_;
  bool has_termux_;
  Clock::time_point next_poll_;
  mutable std::mutex mutex_;
  bool has_been_asked_ = false;
  std::optional<BatteryState> state_;
  Ticker ticker_;
};

}  // namespace sluice
