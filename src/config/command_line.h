#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/value.h"

namespace sluice::config {

// The arguments, taken apart but not yet checked.
struct CommandLine {
  std::vector<Value> flags;        // In the order given, each with its long name as the key.
  std::vector<std::string> words;  // The rest: a command and its inputs.

  bool has(std::string_view long_name) const;
};

// Throws UsageError for an unknown flag or a missing value.
CommandLine split_command_line(const std::vector<std::string>& arguments);

}  // namespace sluice::config
