#pragma once

#include <string>

#include "config/commands.h"

namespace sluice::config {

// The flags that a command takes. The help for mining lists the other commands too.
std::string help_for(const CommandInfo& command);

}  // namespace sluice::config
