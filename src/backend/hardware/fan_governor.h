#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "backend/hardware/gpu_driver.h"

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

}  // namespace sluice
