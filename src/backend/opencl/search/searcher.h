#pragma once

#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <vector>

#include "backend/opencl/dag/dag_lease.h"
#include "backend/opencl/programs/launch_sizer.h"
#include "backend/opencl/search/plan.h"
#include "base/stop.h"

namespace sluice::opencl {

// A kernel launch that has ended.
struct Finished {
  std::shared_ptr<const Batch> batch;
  Clock::time_point batch_start;
  Clock::time_point start;
  Clock::time_point end;
  Seconds busy{};                     // How long it kept the GPU at work.
  double hashes = 0;                  // Its part of the batch.
  std::optional<BatchResult> result;  // From the last launch of a batch.
  bool could_host = false;            // Its stage can have a guest.
  std::shared_ptr<const Guest> guest;
  BatchResult guest_result;
};

// Runs batches through a pipeline, on a command queue of its own. Each launch is enqueued just before the one
// ahead ends, so that the GPU never waits and a new job never queues behind much old work.
// Only `run` waits, and even that by polling: NVIDIA's driver spins a CPU core in every call that blocks.
class Searcher {
 public:
  Searcher(GpuContext gpu, std::shared_ptr<DagCache> dags, const Algorithm& algorithm, const Plan& plan);

  const Algorithm& algorithm() const { return algorithm_; }
  const Plan& plan() const { return plan_; }
  const GpuContext& gpu() const { return gpu_; }
  DagCache& dags() const { return *dags_; }
  // The CPU's hash, with the light caches that the DAGs were built from.
  Digest hash_on_cpu(ByteView input, std::uint64_t height) const;

  // Before each batch. False while that height's kernel is being compiled, or its DAG built.
  bool move_to(std::uint64_t height);
  // So that the next searcher builds its own.
  void discard_dag();

  std::uint32_t next_batch_size() const { return sizer_.value().batch_size(); }
  void begin(Batch batch);
  // Whether the batch that was begun last has launches left to enqueue.
  bool has_batch() const { return batch_ != nullptr; }
  // Whether the queue is about to run dry.
  bool wants_launch() const;
  // If the next launch can have a guest: the most nonces that this may be given, at that intensity.
  std::optional<std::uint32_t> room_for_guest(std::uint32_t intensity) const;
  void launch(std::optional<Guest> guest = std::nullopt);
  // The launches that have ended. This searcher has had that share of the GPU's time. Throws ClError.
  std::vector<Finished> collect(double share_of_gpu = 1);

  // For a job that makes all work so far stale. It skips the launches not yet made, and learns the jobs'
  // pace, unless mining is paused.
  void abandon(bool is_paused);

  // Whether a later height's kernel or DAG is being prepared, which slows the search.
  bool is_working_ahead() const;
  // When the oldest launch in the queue began.
  std::optional<Clock::time_point> waiting_since() const;
  // How long the caller may sleep before it collects again.
  Seconds poll_delay();

  // These wait, for commands that have nothing else to do. They throw Interrupted on a stop.
  BatchResult run(Batch batch, const Stop& stop);
  // The guest goes into each launch that can have one.
  void run(std::vector<Batch> batches, const std::optional<Guest>& guest, const Stop& stop,
           const std::function<void(const Finished&)>& on_launch);

 private:
  struct Launch {
    std::shared_ptr<const Batch> batch;
    Slice slice;
    Pending kernel;
    std::optional<Pending> fetch;
    Seconds expected;
    std::shared_ptr<const Guest> guest;
    std::optional<Pending> guest_fetch;
    bool is_stale = false;
  };

  void learn_from(const Finished& launch, bool is_stale, double share_of_gpu);

  GpuContext gpu_;
  std::shared_ptr<DagCache> dags_;
  const Algorithm& algorithm_;
  Plan plan_;
  std::optional<DagLease> dag_;
  std::unique_ptr<Pipeline> pipeline_;
  Results results_;  // After the pipeline: its end waits for the queue, before any memory is released.
  std::optional<Results> guest_results_;
  std::future<std::unique_ptr<Pipeline>> compiling_;  // After all that it uses, since its end waits for it.
  std::vector<Stage> stages_;
  double total_weight_ = 0;
  std::optional<LaunchSizer> sizer_;
  double guest_hashrate_ = 0;  // In its last launch.
  Throttle loss_warning_{Seconds{600}};

  std::shared_ptr<const Batch> batch_;
  Slice next_;
  std::deque<Launch> in_flight_;
  Clock::time_point oldest_start_;
  Clock::time_point batch_start_;  // Of the batch that the oldest launch belongs to.
  std::optional<Clock::time_point> next_poll_;
};

}  // namespace sluice::opencl
