#pragma once

#include <chrono>

namespace sluice {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline Seconds since(Clock::time_point start) {
  return Clock::now() - start;
}

inline Clock::time_point after(Seconds delay, Clock::time_point start = Clock::now()) {
  return start + std::chrono::duration_cast<Clock::duration>(delay);
}

// Lets something happen at most once in a while.
class Throttle {
 public:
  explicit Throttle(Seconds interval) : interval_(interval) {}

  bool allows() {
    if (Clock::now() < next_) return false;
    next_ = after(interval_);
    return true;
  }

 private:
  Seconds interval_;
  Clock::time_point next_;
};

}  // namespace sluice
