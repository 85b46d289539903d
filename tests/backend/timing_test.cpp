// The classes that reason about time, fed with made-up times.
#include <gtest/gtest.h>

#include "backend/loss_watch.h"
#include "backend/opencl/pacer.h"
#include "backend/rate_meter.h"

namespace sluice {
namespace {

Clock::time_point at(double seconds) {
  return after(Seconds(1000 + seconds), {});
}

TEST(RateMeter, EachWindowHasItsOwnRate) {
  RateMeter meter;
  for (int tenth = 0; tenth < 10000; ++tenth)
    meter.add(at(tenth / 10.0), at((tenth + 1) / 10.0), tenth < 9700 ? 10 : 30);
  EXPECT_NEAR(meter.rate(Seconds{10}, at(1000.05)).value(), 300, 0.5);
  EXPECT_NEAR(meter.rate(Seconds{60}, at(1000.05)).value(), 200, 0.5);
  EXPECT_NEAR(meter.rate(Seconds{900}, at(1000.05)).value(), 106.67, 0.5);
}

TEST(RateMeter, AWindowThatIsNotFullHasNoRateAndIdlingCounts) {
  RateMeter meter;
  for (int second = 0; second < 20; ++second) meter.add(at(second), at(second + 1), 100);
  EXPECT_FALSE(meter.rate(Seconds{60}, at(20)));
  EXPECT_NEAR(meter.rate(Seconds{10}, at(25)).value(), 50, 0.01);
  EXPECT_EQ(meter.rate(Seconds{10}, at(31)), 0);
  meter.add(at(40), at(41), 100);
  EXPECT_NEAR(meter.rate(Seconds{10}, at(41)).value(), 10, 0.01);
}

TEST(Pacer, LaunchesGrowToTheirLengthAndNeverFarPastIt) {
  for (const Seconds step : {Seconds{1e-6}, Seconds{1e-5}, Seconds{1e-4}}) {
    opencl::Pacer pacer(Seconds{0.1});
    Seconds time{};
    for (int launch = 0; launch < 8; ++launch) {
      const std::uint32_t steps = pacer.steps_for(64, 1 << 20);
      time = steps * step;
      EXPECT_LE(time.count(), 0.101);
      pacer.record(64, steps, time);
    }
    EXPECT_GT(time.count(), 0.08);
  }
}

TEST(LossWatch, SpeaksOnlyOfLargeLosses) {
  const auto first_report = [](double kept) {
    LossWatch watch;
    for (int job = 0; job < 20; ++job) {
      watch.count_work(100);
      watch.count_kept(kept);
      if (const auto lost = watch.count_new_job()) return *lost;
    }
    return 0.0;
  };
  EXPECT_EQ(first_report(90), 0);
  EXPECT_EQ(first_report(50), 0.5);
  EXPECT_EQ(first_report(0), 1);
}

}  // namespace
}  // namespace sluice
