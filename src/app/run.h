#pragma once

#include <string>
#include <vector>

#include "base/errors.h"

namespace sluice {

// The whole program, given its arguments without its name.
ExitStatus run(const std::vector<std::string>& arguments);

}  // namespace sluice
