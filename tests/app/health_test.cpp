#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "app/api/views.h"

namespace sluice {
namespace {

std::string health_with(std::vector<GpuStatus> gpus, bool has_job, Seconds age = {}) {
  const ApiState state{.now = {.groups = {{.job = has_job ? std::make_shared<const Job>() : nullptr,
                                           .gpus = std::move(gpus)}}}};
  const Health health =
      health_at(state.refreshed_at + std::chrono::duration_cast<Clock::duration>(age), state);
  return (health.is_healthy ? "healthy: " : "unhealthy: ") + std::string(health.state);
}

TEST(Health, IsThatOfTheBestGpu) {
  const GpuStatus working;
  const GpuStatus building{.is_building = true};
  const GpuStatus disabled{.disabled = true};
  const GpuStatus too_small{.is_building = true, .obstacle = "the DAG does not fit"};
  GpuStatus paused;
  paused.throttle.pause_reason = "on request";
  EXPECT_EQ(health_with({disabled, working, paused}, true), "healthy: mining");
  EXPECT_EQ(health_with({building, disabled}, true), "healthy: getting ready");
  EXPECT_EQ(health_with({paused, disabled}, true), "healthy: paused");
  EXPECT_EQ(health_with({paused}, false), "healthy: paused");
  EXPECT_EQ(health_with({working, building, disabled}, false), "unhealthy: no job");
  EXPECT_EQ(health_with({disabled, too_small}, true), "unhealthy: no working GPU");
  EXPECT_EQ(health_with({}, true), "unhealthy: no working GPU");
  EXPECT_EQ(health_with({working}, true, Seconds{31}), "unhealthy: not responding");
}

}  // namespace
}  // namespace sluice
