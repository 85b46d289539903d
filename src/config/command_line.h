#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace sluice::config {

using GivenFlag = Json::Member;  // Its key is the long name.

// The arguments, taken apart but not yet checked.
struct CommandLine {
  std::vector<GivenFlag> flags;    // In the order given.
  std::vector<std::string> words;  // The rest: a command and its inputs.
  std::vector<Json> gpus;          // Entries of "gpus" that another miner's flags became.

  bool has(std::string_view long_name) const { return find(long_name) != nullptr; }
  const Json* find(std::string_view long_name) const;  // The last value.
};

// Throws UsageError for an unknown flag or a missing value.
CommandLine split_command_line(const std::vector<std::string>& arguments);

}  // namespace sluice::config
