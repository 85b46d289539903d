#pragma once

#include <functional>
#include <optional>

#include "backend/hardware/gpu_driver.h"
#include "settings/gpu.h"

namespace sluice {

// What a sweep may set on one GPU. A knob that the GPU lacks is unset.
struct PowerRanges {
  std::optional<KnobRange> watts;  // Up to the stock limit, or the present one if that is lower.
  std::optional<KnobRange> core_mhz;
  GpuSettings stock;  // Empty, unless the GPU's present limit is above its stock one.
};

// Throws ControlError if the GPU has neither knob, or if this user may not set it.
PowerRanges power_ranges(GpuDriver& driver);

struct PowerSample {
  GpuSettings point;  // A power limit, a core clock, both or neither.
  double watts = 0;
  std::optional<double> core_mhz;
  double score = 0;  // Higher is better. It may be negative.
};

// From stock, it lowers the power limit in steps of a tenth, and then the core clock at the best limit. Each
// descent ends when `measure` gives nothing, or when the score has fallen twice in a row. Returns the best
// sample, or nothing if the GPU fails at stock.
std::optional<PowerSample> sweep_power(
    const PowerRanges& ranges, const std::function<std::optional<PowerSample>(const GpuSettings&)>& measure);

}  // namespace sluice
