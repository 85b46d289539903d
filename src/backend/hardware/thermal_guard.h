#pragma once

#include <optional>
#include <string>
#include "backend/hardware/battery.h"
#include "backend/rig/card.h"
#include "backend/rig/workshop.h"

namespace sluice {

// Reads one GPU's sensors, on a thread of its own, and lets the GPU rest when it is hot or the battery is
// low.
class ThermalGuard {
 public:
  // `battery` is null where it is of no interest.
  ThermalGuard(const Workshop& workshop, Card& gpu, const Battery* battery);

 private:
  void look();
  Reading read_sensors(const CardSettings& wanted, const std::optional<BatteryState>& battery);
  Rest rest_for_heat(const CardSettings& wanted, std::optional<double> celsius);
  std::string reason_to_spare(const std::optional<BatteryState>& battery) const;

  const Workshop& workshop_;
  Card& gpu_;
  const Battery* battery_;
  Sensor sensor_;
  bool is_hot_ = false;
  bool is_blind_ = false;
  Ticker ticker_;
};

}  // namespace sluice
