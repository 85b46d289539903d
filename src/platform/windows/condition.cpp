#include "platform/condition.h"

namespace sluice {

// Windows is told how long to wait, and not until when, so the standard one serves.
Condition::Condition() = default;

void Condition::wait_once(Lock& lock, SteadyClock::time_point end) {
  std::condition_variable::wait_until(lock, end);
}

}  // namespace sluice
