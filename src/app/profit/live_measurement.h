#pragma once

#include <optional>

#include "app/profit/workload.h"
#include "backend/rig/gpu_status.h"

namespace sluice {

// Measures a GPU while it mines one workload: once briefly, and from then on in longer windows.
class LiveMeasurement {
 public:
  // Neither the warm-up nor the first window lasts longer than `longest_wait`.
  explicit LiveMeasurement(Seconds longest_wait = Seconds{0});

  // For each tick. It returns a measurement at the end of each window.
  std::optional<Measurement> count_time(Seconds time, const GpuStatus& gpu, bool has_jobs);

 private:
  Seconds warm_up_;
  Seconds window_;
  Seconds time_hashing_{};  // Without a break.
  Seconds time_counted_{};
  Measurement sums_{.watts = 0};  // Each figure is multiplied by the seconds for which it held.
};

}  // namespace sluice
