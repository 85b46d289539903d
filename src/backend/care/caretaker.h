#pragma once

#include <optional>
#include <string>
#include "backend/care/battery.h"
#include "backend/gpu.h"
#include "backend/workshop.h"

namespace sluice {

// Reads one GPU's sensors, on a thread of its own, and lets the GPU rest when it is hot or the battery is
// low.
class Caretaker {
 public:
  // `battery` is null where it is of no interest.
  Caretaker(const Workshop& workshop, Gpu& gpu, const Battery* battery);

 private:
  void look();
  Reading read_sensors(const GpuSettings& wanted, const std::optional<BatteryState>& battery);
  Rest rest_for_heat(const GpuSettings& wanted, std::optional<double> celsius);
  std::string reason_to_spare(const std::optional<BatteryState>& battery) const;

  const Workshop& workshop_;
  Gpu& gpu_;
  const Battery* battery_;
  Sensor sensor_;
  bool is_hot_ = false;
  bool is_blind_ = false;
  Ticker ticker_;
};

}  // namespace sluice
