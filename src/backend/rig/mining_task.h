#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "backend/opencl/search/self_test.h"
#include "backend/rig/gpu_status.h"
#include "backend/rig/verifier.h"

namespace sluice {

// One algorithm's kernels at work on a GPU. It compiles and tests them, feeds them the nonces of the newest
// job, and passes what they find to the verifier. No call waits. Each may throw what the driver or a
// self-test does.
class MiningTask {
 public:
  struct Options {
    Verifier& verifier;
    std::shared_ptr<CheckTotals> totals;
    Seconds probe_interval;
    std::size_t gpu = 0;
  };

  // Where one coin's work comes from.
  struct Feed {
    std::shared_ptr<JobSlot> slot;
    JobPtr job;  // The slot's newest, or null.
  };

  // What the task is to do now.
  struct Input {
    Feed main;
    Feed guest;  // In dual mining, the second coin, which runs inside the main coin's kernel.
    std::uint32_t guest_intensity = 0;
    bool is_paused = false;
    double share_of_gpu = 1;
    Seconds recheck_time;  // Between self-tests.
  };

  MiningTask(const opencl::GpuContext& gpu, std::shared_ptr<opencl::DagCache> dags,
             opencl::SearcherRequest request, Options options);

  // Follows the job, and returns the launches that have ended.
  std::vector<opencl::Finished> update(const Input& input);
  // Enqueues one launch. False if none is due.
  bool launch();

  bool has_passed_self_test() const { return searcher_ != nullptr; }
  bool is_in_self_test() const { return builder_.is_testing(); }
  bool has_guest() const { return searcher_ && searcher_->plan().guest; }
  bool is_working_ahead() const { return searcher_ && searcher_->is_working_ahead(); }
  // Whether it has a job, and waits for a kernel, a DAG or its self-test.
  bool is_preparing() const { return !searcher_ || (has_work() && !is_ready_); }
  bool is_ready() const { return is_ready_; }
  bool is_on_gpu() const { return searcher_ && searcher_->waiting_since(); }
  // When the launch or the compile that it waits for began.
  std::optional<Clock::time_point> waiting_since() const;
  // A driver may compile at a kernel's first launch.
  bool may_stall() const { return is_preparing() || (is_ready_ && !main_.last_probe); }
  Seconds poll_delay() { return searcher_ ? searcher_->poll_delay() : builder_.poll_delay(); }
  TaskStatus status() const { return main_.status(); }
  TaskStatus guest_status() const { return guest_.status(); }

 private:
  // What is counted for each coin.
  struct Counts {
    std::shared_ptr<HashChecks> checks;
    std::optional<Clock::time_point> last_probe;
    TaskStatus progress;

    TaskStatus status() const;
  };

  // During a pause it makes no kernel and no DAG for the jobs that pass.
  bool has_work() const { return has_nonces_ && !input_.is_paused; }
  void follow(const Input& input);
  bool get_ready();
  bool begin_batch();
  std::optional<opencl::Guest> next_guest();
  void take_launch(const opencl::Finished& launch);
  bool take_result(const Feed& feed, Counts& counts, const opencl::Batch& batch,
                   const opencl::BatchResult& result);

  Options options_;
  Log log_;
  Counts main_, guest_;
  opencl::SearcherBuilder builder_;
  std::unique_ptr<opencl::Searcher> searcher_;

  Input input_;
  std::optional<std::uint64_t> height_;  // Of the last job.
  JobPtr batch_job_;                     // Of the batch that was begun last.
  bool has_nonces_ = false;
  bool is_ready_ = false;  // To hash the newest job.
  Clock::time_point last_ready_ = Clock::now();
  std::optional<opencl::SelfTest> recheck_;  // In progress.
  bool is_rechecking_ = false;               // With the batch that was begun last.
  Clock::time_point last_recheck_ = Clock::now();
  Throttle overflow_warning_{Seconds{60}};
};

}  // namespace sluice
