#pragma once

#include <memory>
#include <thread>

#include "backend/loss_watch.h"
#include "backend/opencl/searcher.h"
#include "backend/workshop.h"

namespace sluice {

// A thread that keeps one GPU busy with the newest job, until the workshop stops or the GPU is retired.
class Worker {
 public:
  Worker(Workshop& workshop, Gpu& gpu, std::uint32_t number);
  ~Worker() { thread_.join(); }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

 private:
  void run();
  void mine();
  void follow(const JobPtr& job);
  void open(const Algorithm& algorithm);
  void begin_batch();
  void collect(const opencl::Finished& launch);
  void pass_on(const opencl::Batch& batch, const opencl::BatchResult& result);
  void give_up(const std::exception& error, ExitStatus status);

  Workshop& workshop_;
  Gpu& gpu_;
  std::uint32_t number_;  // Among the GPU's threads.
  Log log_;

  const Algorithm* algorithm_ = nullptr;
  std::unique_ptr<opencl::Searcher> searcher_;  // Null if this thread is to sit the algorithm out.
  JobPtr job_;
  bool has_nonces_ = false;
  LossWatch losses_;
  Clock::time_point next_probe_;
  Throttle loss_warning_{Seconds{600}};
  Throttle overflow_warning_{Seconds{60}};
  std::thread thread_;
};

}  // namespace sluice
