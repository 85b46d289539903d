#include "config/commands.h"

#include <fmt/format.h>

#include <array>

#include "base/errors.h"
#include "config/refusal.h"
#include "config/spelling.h"

namespace sluice::config {

std::span<const CommandInfo> commands() {
  static constexpr auto table = std::to_array<CommandInfo>({
      {Command::mine, "mine", "--coin RVN -o HOST:PORT -u WALLET [--worker NAME]",
       "Mine on a pool, from flags or from config.json (the default)"},
      {Command::setup, "setup", "setup [-c FILE]", "Ask for coin, pool and wallet, and write config.json"},
      {Command::coin_list, "coins", "coins [--json]",
       "List the coins, and which of these GPUs can hold each"},
      {Command::demo, "demo", "demo [-a ALGO] [--shares N]",
       "Mine against a built-in pool, with no wallet or network"},
      {Command::status, "status", "status [--json]", "Ask this user's running miner how it has fared", false},
      {Command::stop, "stop", "stop", "Stop this user's running miner", false},
      {Command::devices, "devices", "devices [--json | --template]",
       "List the OpenCL devices, with their indexes and limits"},
      {Command::doctor, "doctor", "doctor", "Say which OpenCL libraries were tried, and what to do next"},
      {Command::self_test, "self-test", "self-test [-a ALGO]", "Check each device against known answers"},
      {Command::bench, "bench", "bench [-a ALGO] [--seconds N] [--json]", "Measure the hash rate"},
      {Command::tune, "tune", "tune [-a ALGO] [--seconds N]",
       "Search for the fastest settings, and save them"},
      {Command::hash, "hash", "hash -a ALGO [--cpu] [--height N] HEX...", "Print the hash of each input"},
  });
  return table;
}

const CommandInfo& command_named(std::string_view name) {
  std::vector<std::string> names;
  for (const CommandInfo& info : commands()) {
    if (info.name == name) return info;
    names.emplace_back(info.name);
  }
  throw UsageError(fmt::format("unknown command {}; {}", in_quotes(name), suggestion(name, names)));
}

}  // namespace sluice::config
