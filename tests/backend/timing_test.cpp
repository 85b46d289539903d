// The classes that reason about time, fed with made-up times.
#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <random>
#include <vector>

#include "backend/opencl/programs/launch_sizer.h"
#include "backend/rig/duty_cycle.h"
#include "backend/rig/hashrate_meter.h"

namespace sluice {
namespace {

Clock::time_point at(double seconds) {
  return after(Seconds(1000 + seconds), {});
}

TEST(HashrateMeter, EachWindowHasItsOwnRate) {
  HashrateMeter meter;
  for (int tenth = 0; tenth < 10000; ++tenth)
    meter.add(at(tenth / 10.0), at((tenth + 1) / 10.0), tenth < 9700 ? 10 : 30);
  EXPECT_NEAR(meter.rate(Seconds{10}, at(1000.05)).value(), 300, 0.5);
  EXPECT_NEAR(meter.rate(Seconds{60}, at(1000.05)).value(), 200, 0.5);
  EXPECT_NEAR(meter.rate(Seconds{900}, at(1000.05)).value(), 106.67, 0.5);
}

TEST(HashrateMeter, AWindowThatIsNotFullHasNoRateAndIdlingCounts) {
  HashrateMeter meter;
  for (int second = 0; second < 20; ++second) meter.add(at(second), at(second + 1), 100);
  EXPECT_FALSE(meter.rate(Seconds{60}, at(20)));
  EXPECT_NEAR(meter.rate(Seconds{10}, at(25)).value(), 50, 0.01);
  EXPECT_EQ(meter.rate(Seconds{10}, at(31)), 0);
  meter.add(at(40), at(41), 100);
  EXPECT_NEAR(meter.rate(Seconds{10}, at(41)).value(), 10, 0.01);
}

TEST(LaunchSizer, LaunchesGrowToTheirLengthAndNeverFarPastIt) {
  for (const Seconds step : {Seconds{1e-6}, Seconds{1e-5}, Seconds{1e-4}}) {
    opencl::LaunchSizer sizer({});
    Seconds time{};
    for (int launch = 0; launch < 8; ++launch) {
      const std::uint32_t steps = sizer.steps_of({0, 64, 1 << 20});
      time = steps * step;
      EXPECT_LE(time.count(), 0.101);
      sizer.record_launch({0, 64, steps}, time, at(0));
    }
    EXPECT_GT(time.count(), 0.08);
  }
}

// `launch` makes one and returns its size. It is given a function from a size to the time that it takes.
template <typename Launch>
void expect_recovery_from_stalls(const Launch& fresh, Seconds launch_time) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> stall(0.1, 3.1);
  for (int trial = 0; trial < 30'000; ++trial) {
    Launch launch = fresh;
    const auto quick = [&](std::uint32_t size) { return launch_time * (0.01 + size * 1e-5); };
    const auto stalled = [&](std::uint32_t) { return launch_time * stall(random); };
    for (int turn = 0; turn < 6; ++turn) random() % 2 ? launch(quick) : launch(stalled);
    for (int turn = 0; turn < 10; ++turn) launch(quick);
    ASSERT_GT(quick(launch(quick)), launch_time * 0.4) << "trial " << trial;
  }
}

TEST(LaunchSizer, LaunchesGrowAgainAfterStalls) {
  constexpr Seconds launch_time{0.1};
  const auto launch = [sizer =
                           opencl::LaunchSizer({.launch_time = launch_time})](const auto& time_of) mutable {
    const std::uint32_t steps = sizer.steps_of({0, 64, 1 << 20});
    sizer.record_launch({0, 64, steps}, time_of(steps), at(0));
    return steps;
  };
  expect_recovery_from_stalls(launch, launch_time);
}

TEST(LaunchSizer, LaunchesGrowAgainAfterTheBatchShrinks) {
  for (const double seconds_per_step : {1e-7, 1e-3}) {
    opencl::LaunchSizer sizer({});
    Seconds time{};
    for (const std::uint32_t hashes : {128U, 16U}) {
      for (int launch = 0; launch < 6; ++launch) {
        const std::uint32_t steps = sizer.steps_of({0, hashes, 1 << 20});
        time = Seconds{seconds_per_step * hashes * steps};
        sizer.record_launch({0, hashes, steps}, time, at(0));
      }
      EXPECT_NEAR(time.count(), 0.1, 0.03) << hashes << " hashes at " << seconds_per_step;
    }
  }
}

TEST(LaunchSizer, ShortBatchesGrowAgainAfterStalls) {
  constexpr Seconds launch_time{0.1};
  opencl::LaunchSizer sizer({.most = 1 << 30,
                             .group = 16,
                             .compute_units = 4,
                             .has_short_batches = true,
                             .launch_time = launch_time});
  const auto launch = [sizer](const auto& time_of) mutable {
    const std::uint32_t hashes = sizer.batch_size();
    sizer.record_launch({.hashes = hashes}, time_of(hashes), at(0));
    return hashes;
  };
  expect_recovery_from_stalls(launch, launch_time);
}

TEST(LaunchSizer, SpeaksOnlyOfLargeLosses) {
  const auto first_report = [](std::uint32_t kept) {
    opencl::LaunchSizer sizer({.most = 10, .group = 10});
    for (int job = 0; job < 20; ++job) {
      sizer.count_work(100, Seconds{1});
      sizer.count_useful_batch(kept);
      if (const auto lost = sizer.count_new_job(at(job))) return *lost;
    }
    return 0.0;
  };
  EXPECT_EQ(first_report(90), 0);
  EXPECT_EQ(first_report(50), 0.5);
  EXPECT_EQ(first_report(0), 1);
}

TEST(LaunchSizer, ShrinksUntilBatchesEndBetweenJobsAndGrowsBack) {
  opencl::LaunchSizer sizer({.most = 1024, .group = 16});
  for (int job = 0; job < 2; ++job) {
    sizer.count_work(200, Seconds{0.2});
    sizer.count_new_job(at(job));
  }
  EXPECT_EQ(sizer.batch_size(), 64U);
  for (int batch = 0; batch < 25; ++batch) sizer.count_useful_batch(sizer.batch_size());
  EXPECT_EQ(sizer.batch_size(), 1024U);
}

TEST(LaunchSizer, CutsAFirstBatchThatWouldTakeLong) {
  for (const auto& [rate, expected] : {std::pair{20.0, 80U}, {200.0, 1024U}}) {
    opencl::LaunchSizer sizer({.most = 1024, .group = 16});
    for (int launch = 0; launch < 30; ++launch) sizer.count_work(rate / 10, Seconds{0.1});
    EXPECT_EQ(sizer.batch_size(), expected);
  }
}

TEST(LaunchSizer, ShortBatchesShortenToSuitTheJobsAndGrowBackWhenThoseSlowDown) {
  constexpr double rate = 1e9;
  opencl::LaunchSizer sizer({.most = 1U << 30, .group = 256, .has_short_batches = true});
  double now = 0;
  // The part of so many seconds that goes to batches that end before their job does.
  const auto useful_part = [&](double seconds, double job_interval) {
    double useful = 0;
    for (double end = now + seconds, next_job = now + job_interval; now < end;) {
      const double time = sizer.batch_size() / rate;
      now += time;
      useful += now < next_job ? time : 0;
      for (; next_job <= now; next_job += job_interval) sizer.count_new_job(at(next_job));
      sizer.record_launch({.hashes = sizer.batch_size()}, Seconds{time}, at(now));
    }
    return useful / seconds;
  };
  EXPECT_GT(useful_part(10, 0.1), 0.9);
  EXPECT_GT(useful_part(100, 1), 0.97);
  useful_part(120, 1000);
  EXPECT_NEAR(sizer.batch_size() / rate, 0.1, 0.001);
}

// Sleeps end only on a tick, as they may on Windows, and a job comes every second.
TEST(LaunchSizer, ACoarseTimerDoesNotStarveTheGpu) {
  constexpr double hashrate = 8e6, tick = 0.0156;
  opencl::LaunchSizer sizer({.most = 1U << 30, .group = 256, .has_short_batches = true});
  double busy = 0, now = 0;
  for (double next_job = 1; now < 60;) {
    const std::uint32_t hashes = sizer.batch_size();
    const double time = hashes / hashrate, seen = std::ceil(time / tick) * tick;
    for (int poll = 0; poll < std::lround(seen / tick); ++poll) sizer.record_oversleep(Seconds{tick - 0.005});
    now += seen;
    busy += time;
    for (; next_job <= now; ++next_job) sizer.count_new_job(at(next_job));
    sizer.record_launch({.hashes = hashes}, Seconds{seen}, at(now));
  }
  // Even with no launch queued behind the running one, as here.
  EXPECT_GT(busy / now, 0.6);
  EXPECT_GT(sizer.lead_time().count(), tick);
}

TEST(DutyCycle, HoldsForTheGpuHoweverManyTasksItHas) {
  struct Task {
    bool launch() { return !std::exchange(has_launch, true) && ++launches > 0; }
    bool is_on_gpu() const { return has_launch; }
    bool has_launch = false;
    int launches = 0;
  };
  for (const int count : {1, 2, 4}) {
    std::vector<std::unique_ptr<Task>> tasks;
    while (std::ssize(tasks) < count) tasks.push_back(std::make_unique<Task>());
    DutyCycle duty;
    duty.set(0.1);
    // Each launch takes one step of 10 ms.
    for (int step = 0; step < 4000; ++step) {
      duty.launch(tasks, at((step + 0.001) / 100));
      for (const auto& task : tasks) {
        if (std::exchange(task->has_launch, false)) duty.count_launch(Seconds{0.01}, at((step + 1.0) / 100));
      }
    }
    for (const auto& task : tasks) EXPECT_EQ(task->launches, 400 / count);
  }
}

}  // namespace
}  // namespace sluice
