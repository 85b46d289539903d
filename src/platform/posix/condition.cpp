#include "platform/condition.h"

#include <pthread.h>

#include <ctime>

namespace sluice {

Condition::Condition() {
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);  // The steady clock.
  pthread_cond_destroy(native_handle());
  pthread_cond_init(native_handle(), &attributes);
  pthread_condattr_destroy(&attributes);
}

void Condition::wait_once(Lock& lock, SteadyClock::time_point end) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(end);
  timespec time{};
  time.tv_sec = static_cast<std::time_t>(seconds.time_since_epoch().count());
  time.tv_nsec = static_cast<long>(std::chrono::nanoseconds(end - seconds).count());
  pthread_cond_timedwait(native_handle(), lock.mutex()->native_handle(), &time);
}

}  // namespace sluice
