#include "backend/tuning/power_sweep.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace sluice {
namespace {

std::optional<KnobRange> range_if_offered(const GpuDriver& driver, Knob knob) try {
  return driver.range(knob);
} catch (const ControlError&) {
  return std::nullopt;
}

// From 90% of `top` down to 30%, within the range.
std::vector<std::uint32_t> tenths_below(double top, const KnobRange& range) {
  std::vector<std::uint32_t> values;
  for (int tenths = 9, last = static_cast<int>(top); tenths >= 3; --tenths) {
    const int value = std::max(static_cast<int>(std::lround(top * tenths / 10)), range.min);
    if (value < last && value <= range.max) values.push_back(static_cast<std::uint32_t>(last = value));
  }
  return values;
}

}  // namespace

PowerRanges power_ranges(GpuDriver& driver) {
  PowerRanges ranges{range_if_offered(driver, Knob::power_limit), range_if_offered(driver, Knob::core_clock)};
  if (!ranges.watts && !ranges.core_mhz)
    throw ControlRefused("its driver offers neither a power limit nor a core clock");
  // Writing the present value back changes nothing, and shows whether this user may.
  const Knob knob = ranges.watts ? Knob::power_limit : Knob::core_clock;
  driver.undo(knob, driver.read_old_values(knob));
  if (!ranges.watts) return ranges;

  const int now = driver.read_back(Knob::power_limit).value_or(0);  // To Intel's driver, zero means none.
  const int stock =
      std::min(ranges.watts->factory_default.value_or(now > 0 ? now : ranges.watts->max), ranges.watts->max);
  const bool is_within_stock = now > 0 && now <= stock;
  ranges.watts->max = is_within_stock ? now : stock;
  if (!is_within_stock) ranges.stock.power_limit = PowerLimit{static_cast<std::uint32_t>(stock)};
  return ranges;
}

std::optional<PowerSample> sweep_power(
    const PowerRanges& ranges, const std::function<std::optional<PowerSample>(const GpuSettings&)>& measure) {
  const std::optional<PowerSample> stock = measure(ranges.stock);
  if (!stock) return std::nullopt;
  PowerSample best = *stock;
  const auto descend = [&](const std::vector<GpuSettings>& points) {
    double last_score = best.score;
    for (int falls = 0; const GpuSettings& point : points) {
      const std::optional<PowerSample> sample = falls < 2 ? measure(point) : std::nullopt;
      if (!sample) return;
      falls = sample->score < last_score ? falls + 1 : 0;
      last_score = sample->score;
      if (sample->score > best.score) best = *sample;
    }
  };

  std::vector<GpuSettings> points;
  if (ranges.watts) {
    // A limit above what the GPU draws would change nothing.
    for (const std::uint32_t watts :
         tenths_below(std::min<double>(ranges.watts->max, best.watts), *ranges.watts))
      points.push_back({.power_limit = PowerLimit{watts}});
    descend(points);
  }
  if (ranges.core_mhz && best.core_mhz && stock->core_mhz) {
    points.clear();
    for (const std::uint32_t mhz : tenths_below(std::min(*best.core_mhz, *stock->core_mhz), *ranges.core_mhz))
      points.emplace_back(best.point).core_clock = mhz;
    descend(points);
  }
  return best;
}

}  // namespace sluice
