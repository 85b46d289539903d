#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/command_line.h"
#include "config/remarks.h"

namespace sluice::config {

// Whether it is "./t-rex", "lolMiner.exe" or the like.
bool names_other_miner(std::string_view program);

// Another miner's start line, in sluice's flags. It is known by --as, by that miner's program as its first
// word, or by a flag that sluice lacks or a value unlike its own. Nothing otherwise. Throws UsageError.
std::optional<CommandLine> read_miner_command_line(std::vector<std::string> arguments, Remarks& remarks);

}  // namespace sluice::config
