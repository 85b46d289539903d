#pragma once

#include <vector>
#include "config/command_line.h"
#include "config/invocation.h"
#include "config/refusal.h"

namespace sluice::config {

// Files of any miner, then the variables, and then the flags, each over the one before.
Config merge(const std::vector<Json>& files, const CommandLine& line, Command command, Remarks& remarks);

}  // namespace sluice::config
