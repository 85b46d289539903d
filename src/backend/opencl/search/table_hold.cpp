#include "backend/opencl/search/table_hold.h"

#include <chrono>
#include <thread>
#include <utility>

#include "backend/opencl/search/plan.h"
#include "platform/folders.h"

namespace sluice::opencl {

std::shared_ptr<ethash::LightCaches> light_caches_for(const DeviceSettings& settings) {
  const auto folder = settings.cache ? cache_folder() : std::nullopt;
  return std::make_shared<ethash::LightCaches>(folder ? std::optional(*folder / "light") : std::nullopt);
}

TableHold::TableHold(const PipelineInputs& inputs, std::function<TableSpec(std::uint64_t)> spec_at)
    : gpu_(inputs.gpu),
      algorithm_(inputs.algorithm),
      launch_time_(inputs.plan.launch_time),
      control_(inputs.build_control),
      spec_at_(std::move(spec_at)),
      store_(control_.tables ? control_.tables : TableStore::of(gpu_)) {}

void TableHold::start(std::uint64_t height) {
  if (current_ && height == height_) return;
  const TableSpec spec = spec_at_(height);
  wanted_key_ = spec.key;
  job_seen_.reset();
  height_ = height;
  if (current_ && current_->spec().key == spec.key) return;
  if (next_ && next_->has_failed()) {
    // Most likely another program holds some of the memory.
    gpu_.log().info("the next dataset could not be built beside this one, so each now waits for its block");
    builds_ahead_ = false;
  }
  current_ = builds_ahead_ && next_ && next_->spec().key == spec.key ? next_ : nullptr;
  next_.reset();
  height_ahead_.reset();
  if (current_) return;

  // Launches hold the old table's memory.
  for (const Pending launches = gpu_.mark(); !gpu_.is_done(launches);) check_in();
  // Free host memory cannot be judged while other threads hold their tables.
  Device device = gpu_.device();
  device.shares_host_memory &= store_->is_empty();
  check_fit(device, spec, algorithm_.name);
  // A table that changes at every block cannot wait its turn each time.
  const Seconds delay = spec.light_cache || !program_ ? control_.delay : Seconds{0};
  Table::Order order = order_for(spec);
  order.delay = delay;
  next_cache_.reset();
  // The device's other threads get time to let go of theirs.
  for (const auto deadline = after(Seconds{2});
       !(current_ = store_->obtain(gpu_, order, Clock::now() > deadline));)
    check_in();
}

const std::vector<Buffer>& TableHold::parts_at(std::uint64_t height) {
  start(height);
  current_->hurry();
  try {
    for (std::uint64_t seen = 0; current_->is_building(); check_in()) {
      const std::uint64_t progress = current_->progress();
      if (std::exchange(seen, progress) != progress) control_.on_progress();
    }
    return current_->parts();
  } catch (...) {
    current_.reset();
    throw;
  }
}

void TableHold::build_ahead(std::uint64_t height) {
  if (next_ || !builds_ahead_ || height > algorithm_.max_height) return;
  TableSpec spec = spec_at_(height);
  if (spec.key == wanted_key_ || TableShape(gpu_.device(), spec).parts > max_buffers) return;
  Table::Order order = order_for(std::move(spec));
  order.is_ahead = true;
  next_ = store_->obtain(gpu_, std::move(order), false);
}

void TableHold::prepare_ahead(std::uint64_t height) {
  if (next_cache_ && next_cache_->is_on_disk()) next_cache_.reset();
  if (height > algorithm_.max_height || std::exchange(height_ahead_, height) == height) return;
  if (const auto epoch = spec_at_(height).light_cache) next_cache_ = control_.light_caches->order(*epoch);
}

Table::Order TableHold::order_for(TableSpec spec) {
  // First, so that it is made while the program compiles.
  auto light_cache = spec.light_cache ? control_.light_caches->order(*spec.light_cache) : nullptr;
  if (!program_ || program_options_ != spec.source.options) {
    program_ = std::make_shared<const Program>(gpu_.build(spec.source));
    program_options_ = spec.source.options;
  }
  return {std::move(spec), program_,   std::move(light_cache),
          launch_time_,    Seconds{0}, control_.steady_clocks};
}

void TableHold::check_in() {
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  if (control_.stop && control_.stop->requested()) throw Interrupted();
  const JobPtr job = control_.newest_job();
  if (!job || std::exchange(job_seen_, job) == job) return;
  if (job->algorithm == &algorithm_ && spec_at_(job->height.value_or(0)).key == wanted_key_) return;
  gpu_.log().info("a new job needs another dataset");
  throw Interrupted();
}

}  // namespace sluice::opencl
