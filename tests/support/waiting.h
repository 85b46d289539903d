#pragma once

#include <functional>
#include <thread>

#include "base/clock.h"

namespace sluice::test {

// Waits for another thread to bring it about. The deadline only ends a test that has already failed.
inline bool comes_true(const std::function<bool()>& condition) {
  const Clock::time_point deadline = after(Seconds{180});
  for (; !condition(); std::this_thread::sleep_for(Seconds{0.002})) {
    if (Clock::now() > deadline) return false;
  }
  return true;
}

}  // namespace sluice::test
