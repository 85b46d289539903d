#pragma once

#include <string>
#include <vector>
#include "config/command_line.h"
#include "config/import/translation.h"
#include "config/setting.h"

namespace sluice::config {

// Flags that only other miners' start scripts have. The help leaves them out.
std::vector<Flag> foreign_flags();

// Throws UsageError for a short flag that is used as another miner means it.
void check_clashes(const std::vector<std::string>& arguments);

// Replaces foreign flags by sluice's own. Those that give a value for each GPU come back as a file.
Json translate_flags(CommandLine& line, Remarks& remarks);

}  // namespace sluice::config
