#pragma once

#include <atomic>
#include <thread>

#include "base/errors.h"
#include "base/stop.h"
#include "platform/process.h"

namespace sluice {

// Turns the system's requests into a stop, and ends the process if the stop takes too long: no call can
// interrupt a driver that compiles or hangs. It must be made before any other thread.
class Shutdown {
 public:
  explicit Shutdown(int gpu_failure_status);
  ~Shutdown();
  Shutdown(const Shutdown&) = delete;
  Shutdown& operator=(const Shutdown&) = delete;

  Stop& stop() { return stop_; }

  // As a signal does, but with this status should the deadline pass.
  void begin(ExitStatus status);

  // What the process exits with. Another miner's restart script may wait for its own status of a GPU failure.
  ExitStatus reported(ExitStatus status) const {
    return status == ExitStatus::no_device ? gpu_failure_status_ : status;
  }

 private:
  void watch();

  ExitStatus gpu_failure_status_;
  StopRequests requests_;
  Stop stop_;
  Stop finished_;
  std::atomic<ExitStatus> status_{ExitStatus::done};
  std::thread watcher_;
};

}  // namespace sluice
