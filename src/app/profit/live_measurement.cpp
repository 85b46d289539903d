#include "app/profit/live_measurement.h"

#include <algorithm>
#include <utility>

namespace sluice {
namespace {

constexpr Seconds sensor_warm_up{3};
constexpr Seconds first_live_window{10};
constexpr Seconds later_live_window{60};

}  // namespace

LiveMeasurement::LiveMeasurement(Seconds longest_wait)
    : warm_up_(std::min(sensor_warm_up, longest_wait)), window_(std::min(first_live_window, longest_wait)) {}

std::optional<Measurement> LiveMeasurement::count_time(Seconds time, const GpuStatus& gpu, bool has_jobs) {
  const bool is_hashing = has_jobs && gpu.halt().empty() && !gpu.is_building && gpu.recent_rate > 0.0;
  time_hashing_ = is_hashing ? time_hashing_ + time : Seconds{0};
  // With quick blocks, a GPU may be preparing the next kernel or DAG for ever.
  const bool is_warming_up =
      time_hashing_ < later_live_window &&
      (gpu.tasks.empty() || std::ranges::any_of(gpu.tasks, &TaskStatus::is_warming_up));
  if (time_hashing_ <= warm_up_ || is_warming_up || gpu.is_on_trial) return std::nullopt;

  sums_.hashrate += gpu.recent_rate.value_or(0) * time.count();
  if (gpu.dual) sums_.dual_hashrate += gpu.dual->recent_rate.value_or(0) * time.count();
  const std::optional<double> watts = gpu.reading.watts;
  sums_.watts =
      sums_.watts && watts > 0.0 ? std::optional(*sums_.watts + *watts * time.count()) : std::nullopt;
  time_counted_ += time;
  if (time_counted_ < window_) return std::nullopt;

  window_ = later_live_window;
  const double seconds = std::exchange(time_counted_, {}).count();
  const Measurement sums = std::exchange(sums_, {.watts = 0});
  return Measurement{sums.hashrate / seconds, sums.dual_hashrate / seconds,
                     sums.watts ? std::optional(*sums.watts / seconds) : std::nullopt};
}

}  // namespace sluice
