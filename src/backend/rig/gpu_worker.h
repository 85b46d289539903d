#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "backend/hardware/gpu_monitor.h"
#include "backend/rig/hashrate_meter.h"
#include "backend/rig/precompiler.h"
#include "backend/rig/recovery.h"
#include "backend/rig/task_list.h"

namespace sluice {

// The same log with only its warnings and errors, for tasks that tuning starts again and again.
Log only_problems(const Log& log);

// What auto-tune asks of a GPU, for as long as it mines this algorithm.
struct TuningTrials {
  const Algorithm* algorithm = nullptr;
  bool is_running = false;  // The device's tuning is on trial, so a failure does not count against the GPU.
  std::optional<KernelSettings> next;  // A tuning whose kernels are to be compiled meanwhile.
};

// What a GPU is to mine. It is replaced as one, so that new settings never meet the old pool's algorithm.
struct Assignment {
  opencl::Device device;               // With its tuning.
  std::shared_ptr<JobSlot> slot;       // Null: the GPU is not in use.
  std::shared_ptr<JobSlot> dual_slot;  // The second coin's, in dual mining.
  // What one of its hashes earns, in hashes of the main coin. Unset: the two coins count alike.
  std::optional<double> dual_worth;
  TuningTrials trials;
  // The rig fills these in.
  DeviceSettings settings;
  Seconds dag_stagger{};

  // What the GPU is to run now: the pair, if there is one, or else the main coin's algorithm. Null if
  // unknown.
  const Algorithm* algorithm() const;
};

struct RigOptions {
  Seconds probe_interval{60};  // How often the CPU checks a hash that is no share.
  // Whether a GPU idles at work that it cannot do. Where no other work will come, it is better disabled.
  bool awaits_other_work = true;
};

// What the workers of a rig share.
struct RigServices {
  RigOptions options;
  Host host;
  opencl::ProgramCache programs;
  std::shared_ptr<ethash::LightCaches> light_caches;
  Verifier verifier{light_caches};
  Stop stop;
};

// One GPU and the thread that keeps it mining until the rig stops: through new assignments, changes of
// algorithm, work that the GPU cannot do, and failures of its driver. The thread only polls, so it can drive
// several tasks. The public functions are for the thread that polls the rig, and never wait for the driver.
class GpuWorker {
 public:
  GpuWorker(Assignment assignment, RigServices& services, const Log& log);
  ~GpuWorker() { thread_.join(); }
  GpuWorker(const GpuWorker&) = delete;
  GpuWorker& operator=(const GpuWorker&) = delete;

  const opencl::Device& device() const { return *device_; }
  const Log& log() const { return log_; }
  const GpuMonitor& monitor() const { return monitor_; }
  bool is_assigned() const;

  // Tasks for which nothing differs mine on.
  void assign(Assignment assignment);
  // A released GPU gets its own clocks, power limit and fans back.
  void set_throttle(ThrottleState throttle, bool is_released);
  // Lets go of the driver's context, and starts again.
  void restart();
  // Gives a disabled GPU another try, unless it hangs.
  void enable();
  // Disables a GPU whose driver has stopped answering. Only time in which the process ran is to be counted.
  void count_time(Seconds time);

  GpuStatus status() const;

 private:
  // What the tasks are made from. They start again if any of it changes.
  struct Setup {
    const Algorithm* algorithm = nullptr;  // It may be a pair.
    std::optional<KernelSettings> kernel;  // Unset: the settings keep this GPU from the algorithm.
    const Algorithm* dual = nullptr;       // The second coin's.
    std::uint64_t restarts = 0;
    bool is_trial = false;
    bool is_quiet = false;  // From auto-tune's first trial to its end, the many starts are not logged.

    bool operator==(const Setup&) const = default;
  };

  // Work that could not be done is tried again at another height, or after a while.
  struct RetryState {
    std::optional<std::uint64_t> height;
    Clock::time_point time = Clock::now();
  };

  void run();
  Seconds step();
  void follow_assignment();
  void start_tasks(bool starts_main);
  bool precompile();
  void stop_tasks();
  void release_driver();
  void publish(const TaskList::Progress& progress);
  void beat(bool may_stall);
  void recover(const std::exception& error);
  void end_trial(const std::exception& error);
  void forget_failures();
  void set_obstacle(const std::string& obstacle);
  void disable(const std::string& reason, bool hangs);

  RigServices& services_;
  const std::shared_ptr<const opencl::Device> device_;
  const Log log_;
  const std::shared_ptr<CheckTotals> checks_ = std::make_shared<CheckTotals>();
  GpuMonitor monitor_;
  std::atomic<double> seconds_to_answer_;  // Until the GPU counts as hung.

  // Both threads use these.
  mutable std::mutex mutex_;
  std::shared_ptr<const Assignment> assignment_;
  std::uint64_t restarts_ = 0;
  GpuStatus status_, dual_status_;
  HashrateMeter meter_, dual_meter_;

  // These belong to the GPU's thread.
  std::shared_ptr<const Assignment> current_;
  Setup setup_;
  GpuSettings overclock_;  // That the settings ask for.
  std::optional<std::uint32_t> dual_intensity_;
  std::optional<TaskList> tasks_;        // Unset while it holds nothing of the driver's.
  std::optional<std::uint64_t> height_;  // Of the newest job, if the hash depends on it.
  std::optional<Clock::time_point> waiting_since_;
  RecoveryState recovery_;
  bool has_mined_ = false;
  std::optional<Clock::time_point> last_failure_;  // Set while it may run below its best.
  std::optional<RetryState> retry_;
  Precompiler precompiler_;
  std::thread thread_;
};

}  // namespace sluice
