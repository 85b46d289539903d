// Finds an OpenCL library that offers devices, or says why there is none.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backend/opencl/driver/device.h"
#include "base/log.h"

namespace sluice::opencl {

// An OpenCL library that was tried, and the result.
struct LoadAttempt {
  std::string library;
  std::vector<Device> devices;
  std::string failure;  // Why there are no devices.

  // 0 with no usable device, 1 for a CPU, 2 for a GPU on top of another API, 3 for a GPU on its vendor's
  // driver.
  int rank() const;
};

// Tries the user's library, the ICD loader, and then vendors' own libraries. Unless `all` is set, the search
// ends once no later library could rank higher.
std::vector<LoadAttempt> try_libraries(const DeviceSettings& settings, bool all, const Log& log);

// The attempt that is to be used. Null if none gave a device.
const LoadAttempt* best_attempt(const std::vector<LoadAttempt>& attempts,
                                const std::optional<std::string>& chosen_library);

// A line for each library and its result. The missing libraries share one line.
std::string describe(const std::vector<LoadAttempt>& attempts);

// What to try where no GPU was found, a line for each step.
std::string next_steps();

}  // namespace sluice::opencl
