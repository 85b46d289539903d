#pragma once

#include <vector>
#include "config/command_line.h"
#include "config/import/translation.h"
#include "config/invocation.h"

namespace sluice::config {

// Files of any miner, then what foreign flags came to, then the flags, each over the one before.
Config merge(const std::vector<Json>& files, const Json& from_flags, const CommandLine& line, Command command,
             Remarks& remarks);

}  // namespace sluice::config
