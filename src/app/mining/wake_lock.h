#pragma once

#include <thread>
#include "base/log.h"
#include "base/stop.h"
#include "platform/programs.h"

namespace sluice {

// Keeps Android awake with the screen off, while it lives.
class WakeLock {
 public:
  explicit WakeLock(const Log& log)
      : thread_([this, log] {
          const ProgramCall call{.program = "termux-wake-lock",
                                 .is_unwanted = [this] { return done_.requested(); }};
          if (run_program(call).failure.empty()) return log.info("holding a wake lock");
          if (!done_.requested())
            log.warning("termux-wake-lock failed, so the phone may sleep with its screen off");
        }) {}
  ~WakeLock() {
    done_.request();
    thread_.join();
    run_program({.program = "termux-wake-unlock", .limit = Seconds{2}});
  }
  WakeLock(const WakeLock&) = delete;
  WakeLock& operator=(const WakeLock&) = delete;

 private:
  Stop done_;
  std::thread thread_;
};

}  // namespace sluice
