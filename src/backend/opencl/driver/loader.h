// Finds an OpenCL library that offers devices, or says why there is none.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backend/opencl/driver/device.h"
#include "base/log.h"

namespace sluice::opencl {

// One way to reach OpenCL, and what it gave.
struct LoadAttempt {
  std::string library;
  std::vector<Device> devices;
  std::string failure;  // If there are none.

  // Zero without a device that can mine; highest for a GPU on its vendor's driver.
  int merit() const;
};

// The user's library, the ICD loader, then the places where phones keep their drivers. Unless `all` is set,
// it ends once no later one could do better.
std::vector<LoadAttempt> try_libraries(const DeviceSettings& settings, bool all, const Log& log);

// The attempt that is to be used. Null if none gave a device.
const LoadAttempt* best_of(const std::vector<LoadAttempt>& attempts,
                           const std::optional<std::string>& users_library);

// A line for each library and what it gave. Those that are not there share one.
std::string describe(const std::vector<LoadAttempt>& attempts);

// What to try where no GPU was found, a line for each step.
std::string next_steps();

}  // namespace sluice::opencl
