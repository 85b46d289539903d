#pragma once

#include <chrono>
#include <future>
#include <optional>

namespace sluice {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline Seconds since(Clock::time_point start) {
  return Clock::now() - start;
}

inline Clock::time_point after(Seconds delay, Clock::time_point start = Clock::now()) {
  return start + std::chrono::duration_cast<Clock::duration>(delay);
}

// Of two times, either of which may be missing.
inline std::optional<Clock::time_point> earlier(std::optional<Clock::time_point> a,
                                                std::optional<Clock::time_point> b) {
  return !a || (b && *b < *a) ? b : a;
}

// Whether a future's `get` would return at once.
template <class Future>
bool has_ended(const Future& future) {
  return future.wait_for(std::chrono::seconds{0}) == std::future_status::ready;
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
