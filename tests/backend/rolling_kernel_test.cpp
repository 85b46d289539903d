#include "backend/opencl/programs/rolling_kernel.h"

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <memory>
#include <stdexcept>
#include <thread>

namespace sluice::opencl {
namespace {

template <class Kernel>
void wait_for(Kernel& kernel, std::uint64_t number) {
  while (!kernel.move_to(number)) std::this_thread::yield();
}

TEST(RollingKernel, BuildsEachOfAThousandHeightsOnceAheadOfTimeAndKeepsThree) {
  const auto alive = std::make_shared<int>();
  std::atomic<int> builds = 0, builds_in_the_foreground = 0;
  RollingKernel<std::pair<std::uint64_t, std::shared_ptr<int>>> kernel(
      [&, caller = std::this_thread::get_id()](std::uint64_t height) {
        ++builds;
        if (std::this_thread::get_id() == caller) ++builds_in_the_foreground;
        return std::pair(height, alive);
      });
  for (std::uint64_t height = 1000; height < 2000; ++height) {
    do {
      std::this_thread::yield();
      wait_for(kernel, height);
      kernel.build_ahead({height + 1, height + 2});
    } while (kernel.is_building());
    ASSERT_EQ(alive.use_count(), 4);  // With this test's.
    ASSERT_EQ(kernel.current().first, height);
  }
  EXPECT_TRUE(kernel.move_to(2001));
  wait_for(kernel, 7);
  EXPECT_EQ(builds_in_the_foreground, 0);
  EXPECT_EQ(kernel.current().first, 7U);
  EXPECT_EQ(builds, 1003);
}

TEST(RollingKernel, CountsAsBuildingBetweenTwoBuilds) {
  std::promise<void> release;
  RollingKernel<std::uint64_t> kernel([gate = release.get_future().share()](std::uint64_t height) {
    gate.wait();
    return height;
  });
  kernel.build_ahead({1, 2});
  EXPECT_FALSE(kernel.move_to(1));
  release.set_value();
  wait_for(kernel, 1);
  EXPECT_TRUE(kernel.is_building());
}

TEST(RollingKernel, AFailedBuildIsToldOnlyAtItsOwnHeight) {
  RollingKernel<std::uint64_t> kernel(
      [](std::uint64_t height) { return height == 2 ? throw std::runtime_error("no") : height; });
  wait_for(kernel, 1);
  kernel.build_ahead({2});
  EXPECT_THROW(wait_for(kernel, 2), std::runtime_error);
  wait_for(kernel, 3);
  EXPECT_EQ(kernel.current(), 3U);
}

}  // namespace
}  // namespace sluice::opencl
