#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "config/invocation.h"

// The commands, the flags, the environment variables and the help. CLI11 stays behind this header.
namespace sluice::config {

struct CommandInfo {
  Command command;
  std::string_view name;
  std::string_view summary;
  std::string_view example;
  bool shows_all_flags =
      true;  // If not, its help leaves out the flags for overclocking, kernels and the like.
};

// Mining, which needs no name, comes first.
std::span<const CommandInfo> commands();

using GivenFlag = Json::Member;  // The key is the flag's long name, such as "--url".

// The arguments, taken apart but not yet checked.
struct CommandLine {
  const CommandInfo* command = &commands().front();
  std::vector<GivenFlag> flags;      // In the order given.
  std::vector<std::string> inputs;   // Of the command `hash`.
  std::vector<Json> gpus;            // Entries of "gpus" that another miner's flags became.
  std::vector<GivenFlag> variables;  // From read_variables.

  bool has(std::string_view long_name) const { return find(long_name) != nullptr; }
  const Json* find(std::string_view long_name) const;  // The last value.
};

// Throws UsageError for an unknown command or flag, or for a missing value.
CommandLine split_command_line(const std::vector<std::string>& arguments);

// The SLUICE_ variables that are set, suit the command and are not overridden by its flags, each as the flag
// that it stands for. Throws UsageError for a switch that is neither true nor false.
std::vector<GivenFlag> read_variables(const CommandLine& line);

// SLUICE_PASS and SLUICE_HTTP_ACCESS_TOKEN, which only fill in what no flag or file gives.
CommandLine read_secret_variables();

// A warning for each variable whose name is one slip away from a setting's.
std::vector<std::string> misspelt_variables();

// A command's flags and an example. The help for mining lists the other commands too.
std::string help_for(const CommandInfo& command);

}  // namespace sluice::config
