#include "config/help.h"

#include <fmt/format.h>

#include "config/tables.h"

namespace sluice::config {
namespace {

constexpr std::size_t longest_range = 16;  // A longer one tells only the size of a number type.

std::string overview() {
  std::string text =
      "sluice, an OpenCL GPU miner with no fee. To begin, run: sluice setup\n"
      "To try it with no pool or wallet, run: sluice demo\n\nUsage:\n";
  for (const CommandInfo& info : commands()) {
    text += fmt::format("  sluice {}\n      {}\n", info.synopsis, info.summary);
  }
  return text +
         "\nThe start line of T-Rex, Rigel, lolMiner or SRBMiner works too.\n"
         "For the flags of another command: sluice COMMAND --help\n";
}

std::string line_for(const FlagInfo& info) {
  const Flag& flag = info.flag;
  const std::string short_name = flag.names.starts_with("--") ? "" : std::string(flag.names.substr(0, 3));
  const bool show_range = !flag.argument.empty() && !info.range.empty() && info.range.size() <= longest_range;
  return fmt::format("  {:3} {:<25} {}{}\n", short_name,
                     fmt::format("{} {}", flag.long_name(), flag.argument), flag.help,
                     show_range ? " (" + info.range + ")" : "");
}

std::string choices() {
  std::string text = "\nCoins:\n";
  for (const Coin& coin : coins()) {
    text += fmt::format("  {:<7} {}{}\n", coin.ticker, coin.name,
                        &coin == &default_coin() ? ", if no coin or algorithm is named" : "");
  }
  text += "\nAlgorithms:\n";
  for (const Algorithm& algorithm : algorithms()) text += fmt::format("  {}\n", algorithm.name);
  return text;
}

}  // namespace

std::string help_for(const CommandInfo& command) {
  std::string text = command.command == Command::mine
                         ? overview()
                         : fmt::format("Usage: sluice {}\n{}\n", command.synopsis, command.summary);
  std::string_view heading;
  for (const FlagInfo& info : all_flags()) {
    if (info.flag.help.empty() || !info.flag.suits(command.command)) continue;
    if (info.heading != heading) text += fmt::format("\n{}:\n", info.heading);
    heading = info.heading;
    text += line_for(info);
  }
  if (!has_settings(command.command)) return text;
  return text + choices() +
         "\nFlags win over config.json, which is read from the working folder or else from "
         "~/.config/sluice.\n"
         "Exit status: 0 done or stopped, 2 wrong flags or file, 3 no usable device, 1 anything else.\n";
}

}  // namespace sluice::config
