#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "backend/opencl/search/batch_sizer.h"
#include "backend/opencl/search/plan.h"
#include "backend/opencl/tables/table_store.h"
#include "base/stop.h"

namespace sluice::opencl {

// What one launch achieved.
struct Finished {
  std::shared_ptr<const Batch> batch;
  Clock::time_point batch_start;
  Clock::time_point start;
  Clock::time_point end;
  double hashes = 0;                  // Its part of the batch.
  std::optional<BatchResult> result;  // From the last launch of a batch.
};

// Runs batches through a pipeline, in launches of a set length. It enqueues each just before the one
// ahead ends, so that the device never waits and a new job never queues behind much old work.
// It only ever polls the driver: NVIDIA's spins a CPU core in every call that blocks.
class Searcher {
 public:
  Searcher(std::unique_ptr<GpuContext> gpu, const Algorithm& algorithm, const Plan& plan,
           std::uint64_t height, BuildControl build_control);

  const Algorithm& algorithm() const { return algorithm_; }
  const Plan& plan() const { return plan_; }
  const GpuContext& gpu() const { return *gpu_; }
  // The CPU's hash, with the light caches that the device was built from.
  Digest hash_on_cpu(ByteView input, std::uint64_t height) const;

  // Whether it is time to `begin` another batch, and how many hashes that should have.
  bool wants_batch() const { return !batch_ && has_room(); }
  std::uint32_t next_batch_size() const { return sizer_.size(); }

  void begin(Batch batch);

  // For each job that voids the work so far: it skips the launches not yet made, and learns the jobs' pace.
  void abandon();

  // Collects the launches that have ended, and enqueues those that are due. Throws ClError.
  std::vector<Finished> advance();

  bool is_idle() const { return !batch_ && in_flight_.empty(); }

  bool is_building() const { return pipeline_->is_building(); }
  std::uint32_t table_builds() const { return TableStore::of(*gpu_)->builds(); }  // On this device.
  bool is_waiting_for_device() const { return !in_flight_.empty(); }
  // The part of the time that the device works. It rests after each launch, and at zero gets no further one.
  void set_duty(double duty) { duty_ = duty; }
  // How long the caller may sleep before the next `advance`.
  Seconds poll_delay() const;

  // One batch from start to end. Throws Interrupted on a stop.
  BatchResult run(Batch batch, const Stop& stop);

 private:
  struct Launch {
    std::shared_ptr<const Batch> batch;
    Slice slice;
    Pending kernel;
    std::optional<Pending> fetch;
    Seconds expected;
    bool is_void = false;
  };

  bool has_room() const;
  void enqueue();
  void learn_from(const Finished& launch, Seconds time, bool is_void);

  std::unique_ptr<GpuContext> gpu_;
  const Algorithm& algorithm_;
  Plan plan_;
  BuildControl build_control_;
  std::unique_ptr<Pipeline> pipeline_;
  Results results_;  // After the pipeline: its end waits for the queue, before any memory is released.
  std::vector<Stage> stages_;
  std::vector<Pacer> pacers_;
  double total_weight_ = 0;
  BatchSizer sizer_;
  Throttle loss_warning_{Seconds{600}};

  std::shared_ptr<const Batch> batch_;
  Slice next_;
  double duty_ = 1;
  Clock::time_point rest_until_;
  std::deque<Launch> in_flight_;
  Clock::time_point oldest_start_;
  Clock::time_point batch_start_;  // Of the batch that the oldest launch belongs to.
  Seconds batch_time_{};           // Of its launches so far.
};

}  // namespace sluice::opencl
