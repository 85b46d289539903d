#include "backend/opencl/dag/dag_lease.h"

#include <utility>

namespace sluice::opencl {
namespace {

constexpr Seconds time_to_free_vram{2};  // For launches to end, and for other tasks to follow the job.

}  // namespace

DagLease::DagLease(const GpuContext& gpu, DagCache& cache, const Algorithm& algorithm, Seconds launch_time,
                   std::function<DagSpec(std::uint64_t)> spec_at)
    : gpu_(gpu),
      cache_(cache),
      algorithm_(algorithm),
      launch_time_(launch_time),
      spec_at_(std::move(spec_at)) {}

bool DagLease::move_to(std::uint64_t height) {
  if (height != height_) {
    DagSpec spec = spec_at_(height);
    if (spec.key != wanted_.key) let_go(spec);
    wanted_ = std::move(spec);
    height_ = height;
  }
  if (!current_) {
    current_ = cache_.find(gpu_.device(), wanted_);
    next_.reset();
  }
  if (!current_) {
    // After a while, it is for the driver to refuse.
    if (!cache_.make_room(gpu_.device(), wanted_.memory_needed()) && since(wanted_since_) < time_to_free_vram)
      return false;
    // Free host memory cannot be judged while other DAGs take some of it.
    Device device = gpu_.device();
    device.shares_host_memory &= cache_.is_empty();
    check_fit(device, wanted_, algorithm_.name);
    current_ = start_build(wanted_, false);
  }
  if (!light_cache_) {
    light_cache_ = light_cache_of(wanted_);
    next_light_cache_.reset();
  }
  current_->end_prefetch();
  return current_->is_ready() && (!light_cache_ || light_cache_->has_ended());
}

void DagLease::let_go(const DagSpec& wanted) {
  if (current_ && current_->is_building()) gpu_.log().info("a new job needs another DAG");
  // A chain that has moved on to its next DAG will not come back. Another coin's chain may.
  if (current_ && wanted_.next_height <= algorithm_.max_height)
    current_->is_obsolete |= spec_at_(wanted_.next_height).key == wanted.key;
  if (next_ && next_->has_failed()) {
    // Most likely another program holds some of the VRAM.
    gpu_.log().info("the next DAG could not be built beside this one, so each now waits for its block");
    may_prefetch_ = false;
  }
  current_.reset();
  light_cache_.reset();
  has_prefetched_ = false;
  wanted_since_ = Clock::now();
}

void DagLease::prefetch() {
  // From the disk it can be read again in a moment.
  if (next_light_cache_ && next_light_cache_->is_on_disk()) next_light_cache_.reset();
  if (has_prefetched_ || !wanted_.next_is_near || wanted_.next_height > algorithm_.max_height) return;
  DagSpec spec = spec_at_(wanted_.next_height);
  next_light_cache_ = light_cache_of(spec);
  if (spec.prefetch_time && may_prefetch_ && DagShape(gpu_.device(), spec).parts <= max_buffers) {
    next_ = cache_.find(gpu_.device(), spec);
    // Launches may still hold the last block's DAG, so a later call tries again.
    if (!next_ && !cache_.make_room(gpu_.device(), spec.memory_needed())) return;
    if (!next_) next_ = start_build(std::move(spec), true);
  }
  has_prefetched_ = true;
}

std::shared_ptr<Dag> DagLease::start_build(DagSpec spec, bool is_prefetch) {
  if (!program_.valid()) {
    program_ = std::async(std::launch::async, [gpu = gpu_.with_own_queue(), source = spec.source]() mutable {
      return gpu.build(source);
    });
  }
  auto light_cache = light_cache_of(spec);
  return cache_.start_build(gpu_, {.spec = std::move(spec),
                                   .program = program_,
                                   .light_cache = std::move(light_cache),
                                   .launch_time = launch_time_,
                                   .is_prefetch = is_prefetch});
}

ethash::LightCaches::Pointer DagLease::light_cache_of(const DagSpec& spec) const {
  return spec.light_cache ? cache_.light_caches()->order(*spec.light_cache) : nullptr;
}

}  // namespace sluice::opencl
