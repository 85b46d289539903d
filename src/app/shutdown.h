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
  Shutdown();
  ~Shutdown();
  Shutdown(const Shutdown&) = delete;
  Shutdown& operator=(const Shutdown&) = delete;

  Stop& stop() { return stop_; }

  // As a signal does, but with this status should the deadline pass.
  void begin(ExitStatus status);

 private:
  void watch();

  StopRequests requests_;
  Stop stop_;
  Stop finished_;
  std::atomic<ExitStatus> status_{ExitStatus::done};
  std::thread watcher_;
};

}  // namespace sluice
