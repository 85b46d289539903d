#pragma once

#include <string>

#include "config/invocation.h"

namespace sluice {

// A config file, ending in a line break, that has the effect of these settings. It holds the passwords.
std::string to_json(const Config& config);

// With stars in place of the passwords and the token.
Config with_secrets_masked(Config config);

}  // namespace sluice
