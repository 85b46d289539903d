#pragma once

#include <string>

#include "config/invocation.h"

namespace sluice {

// A config file, ending in a line break, that has the effect of these settings. It holds the passwords.
std::string to_json(const Config& config);

}  // namespace sluice
