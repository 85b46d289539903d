#pragma once

#include <string>
#include <vector>
#include "backend/opencl/driver/loader.h"

namespace sluice::opencl {

// A line for each library and what it gave. Those that are not there share one.
std::string describe(const std::vector<LoadAttempt>& attempts);

// What to try where no GPU was found, a line for each step.
std::string next_steps();

}  // namespace sluice::opencl
