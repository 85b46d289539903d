// Turns other miners' command lines and config files into sluice's. The rest of config includes only this.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "config/refusal.h"

namespace sluice::config {

struct ImportedArguments {
  std::vector<std::string> arguments;  // In sluice's own flags.
  std::vector<Json> gpus;              // Entries of "gpus", for the values that are given per GPU.
};

// Whether the program is "./t-rex", "lolMiner.exe" or the like.
bool is_other_miner(std::string_view program);

// A command line of sluice comes back unchanged. Throws UsageError.
ImportedArguments import_arguments(std::vector<std::string> arguments, Remarks& remarks);

// Each file is recognised by its content, and sluice's own come back unchanged. Throws UsageError.
std::vector<Json> import_files(std::vector<Json> files, bool drops_tuning, Remarks& remarks);

}  // namespace sluice::config
