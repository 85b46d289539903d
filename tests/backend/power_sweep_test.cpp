#include "backend/tuning/power_sweep.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <vector>

namespace sluice {
namespace {

// It draws 100 W, and 200 W more at 2000 MHz, by the cube of the clock. Above 1200 MHz its memory limits it.
class ModelGpu : public GpuDriver {
 public:
  SensorReading read() override { return {}; }
  KnobRange range(Knob knob) const override {
    return knob == Knob::power_limit ? KnobRange{170, 370, 320} : KnobRange{1, 2600};
  }
  std::optional<int> read_back(Knob) const override { return limit; }

  std::optional<PowerSample> sweep(const std::function<double(double hashrate, double watts)>& score) {
    return sweep_power(power_ranges(*this), [&](const GpuSettings& point) -> std::optional<PowerSample> {
      tried.push_back(point);
      const double watts = point.power_limit ? point.power_limit->amount : static_cast<std::uint32_t>(limit);
      const double mhz =
          std::min({2000 * std::cbrt((watts - 100) / 200), 2000.0, 1.0 * point.core_clock.value_or(9999)});
      if (mhz < lowest_stable_mhz) return std::nullopt;
      const double drawn = 100 + 200 * std::pow(mhz / 2000, 3);
      return PowerSample{point, drawn, mhz, score(std::min(mhz, memory_bound_mhz), drawn)};
    });
  }

  int limit = 320;
  double memory_bound_mhz = 1200;
  double lowest_stable_mhz = 0;
  std::vector<GpuSettings> tried;
};

double per_joule(double hashrate, double watts) {
  return hashrate / watts;
}

TEST(PowerSweep, FindsTheKneeAndNeverGoesAboveStock) {
  for (const int limit : {250, 320, 370}) {
    ModelGpu gpu;
    gpu.limit = limit;
    EXPECT_NEAR(gpu.sweep(per_joule).value().core_mhz.value(), 1200, 100);
    for (const GpuSettings& point : gpu.tried) {
      const int watts = point.power_limit ? static_cast<int>(point.power_limit->amount) : limit;
      EXPECT_LE(watts, std::min(limit, 320));
      EXPECT_GE(watts, 170);
      EXPECT_LT(point.core_clock.value_or(0), 2000U);
    }
  }
}

TEST(PowerSweep, CheapPowerKeepsStockAndStopsEarly) {
  ModelGpu gpu;
  gpu.memory_bound_mhz = 9999;
  EXPECT_EQ(gpu.sweep([](double hashrate, double watts) { return hashrate - watts / 100; }).value().point,
            GpuSettings{});
  EXPECT_EQ(gpu.tried.size(), 5U);
}

TEST(PowerSweep, ALossIsMadeAsSmallAsItCanBe) {
  EXPECT_LT(
      ModelGpu().sweep([](double hashrate, double watts) { return hashrate / 1000 - watts; }).value().watts,
      105);
}

TEST(PowerSweep, APointThatFailsEndsItsDescent) {
  ModelGpu gpu;
  gpu.lowest_stable_mhz = 1300;
  EXPECT_EQ(gpu.sweep(per_joule).value().point, GpuSettings{.power_limit = PowerLimit{170}});
  EXPECT_EQ(std::ranges::count_if(gpu.tried, [](const GpuSettings& it) { return it.core_clock.has_value(); }),
            1);
  gpu.lowest_stable_mhz = 3000;
  EXPECT_FALSE(gpu.sweep(per_joule));
}

}  // namespace
}  // namespace sluice
