#pragma once

#include <span>
#include <string_view>

#include "config/invocation.h"

namespace sluice::config {

struct CommandInfo {
  Command command;
  std::string_view name;
  std::string_view synopsis;
  std::string_view summary;
  bool reads_files = true;
};

// Mining, which needs no name, comes first.
std::span<const CommandInfo> commands();

// Throws UsageError.
const CommandInfo& command_named(std::string_view name);

}  // namespace sluice::config
