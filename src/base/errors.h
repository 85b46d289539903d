#pragma once

#include <stdexcept>

namespace sluice {

enum class ExitStatus { done = 0, failure = 1, bad_usage = 2, no_device = 3 };

// A wrong flag, value or file. The message names the key, or the line and column.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// No OpenCL device can do the work. The message says what to try.
class NoDeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace sluice
