#pragma once

#include <optional>
#include <string>
#include "base/stop.h"

namespace sluice {

// What a program on the PATH prints. Nothing if it is missing, fails, or outlasts the limit or the stop.
// Neither it nor its children are left behind.
std::optional<std::string> output_of(const char* program, Seconds limit, const Stop& stop);

}  // namespace sluice
