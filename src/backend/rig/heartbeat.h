#pragma once

#include <atomic>
#include "base/clock.h"

namespace sluice {

// A worker's promise to be heard from. The watchdog counts it down by its own ticks and not by the clock, so
// a process that was suspended does not seem to hang.
class Heartbeat {
 public:
  explicit Heartbeat(Seconds timeout) : timeout_(timeout) { beat_before_slow_work(); }

  void set_timeout(Seconds timeout) { timeout_ = timeout; }
  void beat() { left_ = ticks_in(timeout_); }
  void beat_before_slow_work() { left_ = ticks_in(20 * timeout_); }

  static constexpr Seconds tick{0.25};
  bool has_stopped() { return --left_ == 0; }

 private:
  static int ticks_in(Seconds time) { return static_cast<int>(time / tick) + 1; }

  Seconds timeout_;
  std::atomic<int> left_;
};

}  // namespace sluice
