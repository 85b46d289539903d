#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace sluice {

// A condition variable for timed waits. With an old glibc or on Android, std::condition_variable uses the
// wall clock, so it would sleep an hour longer when that clock is set back by an hour.
class Condition : std::condition_variable {
 public:
  using Lock = std::unique_lock<std::mutex>;
  using SteadyClock = std::chrono::steady_clock;

  Condition();

  using std::condition_variable::notify_all;
  using std::condition_variable::notify_one;
  using std::condition_variable::wait;

  // Returns false on a timeout.
  template <class Predicate>
  bool wait_until(Lock& lock, SteadyClock::time_point end, Predicate is_met) {
    while (!is_met()) {
      if (SteadyClock::now() >= end) return false;
      wait_once(lock, end);
    }
    return true;
  }

  template <class Predicate>
  bool wait_for(Lock& lock, SteadyClock::duration time, Predicate is_met) {
    return wait_until(lock, SteadyClock::now() + time, is_met);
  }

 private:
  void wait_once(Lock& lock, SteadyClock::time_point end);
};

}  // namespace sluice
