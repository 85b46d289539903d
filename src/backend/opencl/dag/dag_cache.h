#pragma once

#include <algorithm>
#include <cstdint>
#include <list>
#include <memory>
#include <string_view>

#include "backend/opencl/dag/dag.h"

namespace sluice::opencl {

// Throws NoDeviceError, which says what the algorithm needs, if the GPU cannot hold the DAG.
void check_fit(const Device& device, const DagSpec& spec, std::string_view algorithm);

// In the user's cache folder too, unless the settings turn that off.
std::shared_ptr<ethash::LightCaches> light_caches_for(const DeviceSettings& settings);

// The DAGs of one GPU, for its tasks to share. A finished DAG stays until its VRAM is needed, so a switch to
// another coin and back builds nothing. An unfinished one is cancelled as soon as no task holds it.
class DagCache {
 public:
  explicit DagCache(
      std::shared_ptr<ethash::LightCaches> light_caches = std::make_shared<ethash::LightCaches>())
      : light_caches_(std::move(light_caches)) {}

  const std::shared_ptr<ethash::LightCaches>& light_caches() const { return light_caches_; }
  // Builds wait so long, so that a rig's GPUs do not all draw full power at once.
  void set_stagger(Seconds delay) { stagger_ = delay; }

  // Null if it is not here.
  std::shared_ptr<Dag> find(const Device& device, const DagSpec& spec);
  // Frees unused DAGs, the longest unused first, until so many bytes fit. False if they do not.
  bool make_room(const Device& device, std::uint64_t bytes);
  std::shared_ptr<Dag> start_build(const GpuContext& gpu, Dag::Recipe recipe);

  // Takes each build a step further.
  void advance(bool may_launch = true);

  bool is_empty() const { return dags_.empty(); }
  bool is_building() const { return std::ranges::any_of(dags_, &Dag::is_building); }
  bool needs_gpu() const { return std::ranges::any_of(dags_, &Dag::needs_gpu); }
  std::optional<Clock::time_point> waiting_since() const;
  std::uint32_t builds() const { return builds_; }  // How many were started.

 private:
  std::shared_ptr<ethash::LightCaches> light_caches_;
  Seconds stagger_{};
  std::list<std::shared_ptr<Dag>> dags_;  // The last used last.
  std::uint32_t builds_ = 0;
};

}  // namespace sluice::opencl
