#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "backend/opencl/dag/dag_cache.h"

namespace sluice::opencl {

// One searcher's hold on the DAG that goes with the block height, and on what it prepares for the next.
class DagLease {
 public:
  DagLease(const GpuContext& gpu, DagCache& cache, const Algorithm& algorithm, Seconds launch_time,
           std::function<DagSpec(std::uint64_t height)> spec_at);

  // False until that height's DAG is ready. Letting go of the last one cancels its build. Throws
  // NoDeviceError if the GPU is too small, and what made the build fail.
  bool move_to(std::uint64_t height);
  // Starts on the next DAG or its light cache, if that is due and there is room. Call it often.
  void prefetch();

  const std::shared_ptr<Dag>& current() const { return current_; }
  const std::shared_ptr<Dag>& next() const { return next_; }  // Null unless it is being prefetched.

 private:
  void let_go(const DagSpec& wanted);
  std::shared_ptr<Dag> start_build(DagSpec spec, bool is_prefetch);
  ethash::LightCaches::Pointer light_cache_of(const DagSpec& spec) const;

  const GpuContext& gpu_;
  DagCache& cache_;
  const Algorithm& algorithm_;
  Seconds launch_time_;
  std::function<DagSpec(std::uint64_t)> spec_at_;
  std::shared_future<Program> program_;  // That builds the DAGs.

  std::optional<std::uint64_t> height_;
  DagSpec wanted_;
  Clock::time_point wanted_since_;
  std::shared_ptr<Dag> current_, next_;
  // Holding the current light cache keeps it at hand for the verifier.
  ethash::LightCaches::Pointer light_cache_, next_light_cache_;
  bool has_prefetched_ = false;
  bool may_prefetch_ = true;
};

}  // namespace sluice::opencl
