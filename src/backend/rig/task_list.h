#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "backend/rig/dual_balancer.h"
#include "backend/rig/duty_cycle.h"
#include "backend/rig/mining_task.h"

namespace sluice {

// The tasks of one GPU, with the context and the DAGs that they share, and whose turn it is to launch. The
// main coin has a task for each of its `threads`. In dual mining those carry the second coin as their guest,
// and that coin also has a task of its own, which gets the GPU whenever the main coin cannot use it.
class TaskList {
 public:
  struct Input {
    MiningTask::Feed main, dual;
    bool is_paused = false;
    double duty = 1;
    Seconds recheck_time;
    std::optional<std::uint32_t> dual_intensity;  // Unset: it is found by measurement.
    std::optional<double> dual_worth;             // As for DualBalancer.
  };

  // The launches that have ended.
  struct Progress {
    std::vector<opencl::Finished> main, dual_alone;
  };

  TaskList(opencl::GpuContext gpu, std::shared_ptr<opencl::DagCache> dags, MiningTask::Options options)
      : gpu_(std::move(gpu)), dags_(std::move(dags)), options_(std::move(options)) {}

  const opencl::GpuContext& gpu() const { return gpu_; }
  opencl::DagCache& dags() const { return *dags_; }

  void start_main(const opencl::SearcherRequest& request, std::uint32_t threads);
  void start_dual(opencl::SearcherRequest request);
  // These wait for the launches and the compiles that are under way.
  void stop_main() { main_.clear(); }
  void stop_dual();
  bool has_main() const { return !main_.empty(); }
  bool has_dual() const { return !dual_.empty() || !dual_obstacle_.empty(); }

  // Follows the jobs, and collects launches. It enqueues none but a self-test's.
  Progress update(const Input& input);
  void launch();
  Seconds poll_delay();

  bool has_passed_self_test() const;  // One of the main coin's tasks.
  bool is_hashing() const;
  // When the oldest launch or compile under way began, and whether that may take long.
  std::optional<Clock::time_point> waiting_since() const;
  bool may_stall() const;
  void describe(GpuStatus& main, GpuStatus& dual) const;

 private:
  using Tasks = std::vector<std::unique_ptr<MiningTask>>;

  std::vector<opencl::Finished> update_dual();
  void balance(const Progress& progress);
  bool is_dual_turn() const;
  bool is_balancing() const;
  bool is_paired() const;
  std::uint32_t dual_intensity() const { return input_.dual_intensity.value_or(balancer_.intensity()); }

  opencl::GpuContext gpu_;
  std::shared_ptr<opencl::DagCache> dags_;
  MiningTask::Options options_;
  Tasks main_, dual_;
  std::string dual_obstacle_;
  Input input_;
  DutyCycle duty_cycle_;
  DualBalancer balancer_;
  bool was_dag_turn_ = false;
};

}  // namespace sluice
