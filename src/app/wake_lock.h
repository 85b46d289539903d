#pragma once

#include <thread>
#include "base/child.h"
#include "base/log.h"

namespace sluice {

// Keeps Android awake with the screen off, while it lives.
class WakeLock {
 public:
  explicit WakeLock(const Log& log)
      : thread_([this, log] {
          if (output_of("termux-wake-lock", Seconds{10}, done_)) return log.info("holding a wake lock");
          if (!done_.requested())
            log.warning("termux-wake-lock failed, so the phone may sleep with its screen off");
        }) {}
  ~WakeLock() {
    done_.request();
    thread_.join();
    output_of("termux-wake-unlock", Seconds{2}, Stop());
  }
  WakeLock(const WakeLock&) = delete;
  WakeLock& operator=(const WakeLock&) = delete;

 private:
  Stop done_;
  std::thread thread_;
};

}  // namespace sluice
