#include <algorithm>
#include <array>
#include <cstdint>

#include "app/api/views.h"

namespace sluice {
namespace {

// From worst to best. The miner is as healthy as its best GPU.
enum class GpuHealth : std::uint8_t { not_working, no_job, paused, getting_ready, mining };

GpuHealth health_in(const GroupSnapshot& group, const GpuStatus& gpu) {
  if (gpu.disabled) return GpuHealth::not_working;
  if (!gpu.throttle.pause_reason.empty()) return GpuHealth::paused;
  if (!group.job) return GpuHealth::no_job;
  if (!gpu.obstacle.empty()) return GpuHealth::not_working;
  return gpu.is_building ? GpuHealth::getting_ready : GpuHealth::mining;
}

}  // namespace

Health health_at(Clock::time_point time, const ApiState& state) {
  constexpr Seconds longest_stall{30};
  constexpr std::array names{"no working GPU", "no job", "paused", "getting ready", "mining"};
  // The server has its own thread, and would go on showing the last state of a miner that hangs.
  if (time - state.refreshed_at > longest_stall) return {false, "not responding"};
  GpuHealth best = GpuHealth::not_working;
  for (const GroupSnapshot& group : state.now.groups) {
    for (const GpuStatus& gpu : group.gpus) best = std::max(best, health_in(group, gpu));
  }
  return {best >= GpuHealth::paused, names.at(static_cast<std::size_t>(best))};
}

}  // namespace sluice
