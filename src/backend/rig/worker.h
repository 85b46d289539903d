#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "backend/rig/feeder.h"

namespace sluice {

// A thread that keeps one GPU mining until the rig stops: through new orders, changes of algorithm, work
// that the GPU cannot do, and failures of its driver.
class Worker {
 public:
  static constexpr unsigned max_retries = 3;

  Worker(Rig& rig, Card& gpu, std::uint32_t number);
  ~Worker() { thread_.join(); }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  const Card& gpu() const { return gpu_; }

  // For the watchdog's thread, once a tick.
  void check_heartbeat();

 private:
  // What the worker has set out to do. It starts again if any of this changes.
  struct Task {
    const Algorithm* algorithm = nullptr;
    std::optional<KernelSettings> shape;
    std::uint64_t restarts = 0;

    std::uint32_t threads() const { return shape ? shape->threads.value_or(1) : 1; }
    bool operator==(const Task&) const = default;
  };

  // A task that could not be done. It is tried again at another height, or after a while.
  struct Setback {
    std::optional<std::uint64_t> height;
    Clock::time_point time = Clock::now();
  };

  void run();
  void step();
  void take_orders();
  bool may_open(const JobPtr& job) const;
  void open();
  void close();
  void recover(const std::exception& error, bool is_short_of_memory = false);
  void stumble(const std::exception& error);
  void stand_by(const std::string& reason);
  void tell_obstacle(Level level, const std::string& obstacle);
  void retire(const std::string& reason, GpuLoss loss);

  Rig& rig_;
  Card& gpu_;
  std::uint32_t number_;  // Among the GPU's threads.
  Log log_;
  std::shared_ptr<const Orders> orders_;
  Heartbeat heartbeat_;
  Task task_;
  std::optional<std::uint64_t> height_;  // Of the newest job, if the hash depends on it.
  std::optional<Setback> setback_;
  std::shared_ptr<void> building_;
  std::optional<Feeder> feeder_;
  bool has_worked_ = false;  // At any task.
  bool is_proven_ = false;   // At this one.
  unsigned failures_ = 0;
  std::optional<Clock::time_point> last_failure_;  // Set while it may run below its best.
  std::thread thread_;
};

}  // namespace sluice
