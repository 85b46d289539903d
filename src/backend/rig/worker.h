#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <thread>
#include "backend/rig/feeder.h"

namespace sluice {

// A thread that keeps one GPU mining, through changes of algorithm and failures of the driver, until the
// workshop stops or the GPU is retired.
class Worker {
 public:
  static constexpr unsigned max_retries = 3;

  Worker(Workshop& workshop, Card& gpu, std::uint32_t number);
  ~Worker() { thread_.join(); }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  // For the watchdog's thread, once a tick.
  void check_heartbeat();

 private:
  void run();
  void step();
  void open(const Algorithm& algorithm, std::optional<std::uint64_t> height);
  void close();
  void recover(const std::exception& error);
  void retire(std::string_view reason, CardLoss loss);

  Workshop& workshop_;
  Card& gpu_;
  std::uint32_t number_;  // Among the GPU's threads.
  Log log_;
  Heartbeat heartbeat_;
  const Algorithm* algorithm_ = nullptr;
  std::optional<Feeder> feeder_;  // None if this thread is to sit the algorithm out.
  bool has_worked_ = false;
  unsigned failures_ = 0;
  Clock::time_point last_failure_;
  std::thread thread_;
};

}  // namespace sluice
