#include "config/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>

#include "config/pools.h"
#include "config/tables.h"
#include "platform/programs.h"

namespace sluice::config {
namespace {

// Other users of a machine can read a process's flags, but not its environment.
bool is_secret(const Flag& flag) {
  return flag.long_name() == "--pass" || flag.long_name() == "--http-access-token";
}

// Every occurrence of a flag is kept, because a pool flag belongs to the -o before it.
CLI::Option* declare(CLI::App& app, const Flag& flag) {
  const std::string names(flag.names);
  CLI::Option* option = flag.argument.empty() ? app.add_flag(names)->disable_flag_override()
                                              : app.add_option(names)->allow_extra_args(false);
  if (flag.argument.starts_with('[')) option->expected(0, 1)->default_str("true");
  return option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

// Flags may stand on either side of a command, so the commands let them fall through to `app`.
void declare_commands(CLI::App& app) {
  for (const CommandInfo& info : commands())
    app.add_subcommand(std::string(info.name), std::string(info.summary))->fallthrough()->group("Commands");
  app.add_subcommand("help")->fallthrough()->group("");
}

// `text` is true or false for a flag that takes no argument.
GivenFlag given(const Flag& flag, const std::string& text, const std::string& origin) {
  Json value = Json(text).from(origin);
  if (flag.argument.empty()) value = Json(Switch::read(value) != flag.turns_off).from(origin);
  return {std::string(flag.long_name()), value};
}

void parse(CLI::App& app, const std::vector<std::string>& arguments) try {
  std::vector<std::string> words;
  for (const std::string& word : arguments) {
    // After "--pass=", CLI11 would take the next word for the value.
    const std::string name = word.substr(0, word.size() - 1);
    const bool has_empty_value =
        word.starts_with("--") && word.ends_with('=') && app.get_option_no_throw(name);
    words.push_back(has_empty_value ? name : word);
    if (has_empty_value) words.emplace_back();
  }
  std::ranges::reverse(words);  // As CLI11 wants them.
  app.parse(words);
} catch (const CLI::Error& error) {
  throw UsageError(std::string(error.what()) + "; see sluice --help");
}

// The variables of these flags that are set, each as the flag that it stands for.
CommandLine read_variables_of(const std::function<bool(const Flag&)>& is_wanted) {
  std::vector<FlagInfo> flags = all_flags();
  std::erase_if(flags, [&](const FlagInfo& info) { return !info.is_setting || !is_wanted(info.flag); });
  CLI::App app;
  for (const FlagInfo& info : flags)
    app.add_option(std::string(info.flag.long_name()))->envname(info.variable());
  parse(app, {});
  CommandLine line;
  for (const FlagInfo& info : flags) {
    const CLI::Option* option = app.get_option(std::string(info.flag.long_name()));
    // CLI11 skips a variable that is set but empty, which must be refused like an empty flag.
    if (std::getenv(info.variable().c_str()))
      line.flags.push_back(given(info.flag, *option ? option->results().front() : "", '$' + info.variable()));
  }
  return line;
}

// A coin is never overridden whole, since it stays the default for the pools that name none.
bool is_overridden(const Flag& variable, const CommandLine& line) {
  const GivenFlag flag{std::string(variable.long_name()), {}};
  const std::string_view gpu_key = key_of(gpu_table(), flag);
  const auto sets_gpu_key = [&](const Json& entry) { return entry.find(gpu_key) != nullptr; };
  return (line.has(flag.key) && !names_algorithm(flag)) || std::ranges::any_of(line.gpus, sets_gpu_key) ||
         std::ranges::any_of(line.flags, [&](const GivenFlag& it) { return set_the_same(flag, it); });
}

void refuse_if_flag(const std::string& word, const std::vector<FlagInfo>& known) {
  if (word.starts_with("\u2013") || word.starts_with("\u2014"))
    throw UsageError(in_quotes(word) + " begins with a dash from a web page; type - or -- in its place");
  if (!word.starts_with('-') || word == "-") return;
  const std::string name = word.substr(0, word.find('='));
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const FlagInfo& info : known) names.emplace_back(info.flag.long_name());
  const auto meant = nearest(name, names);
  throw UsageError("unknown flag " + in_quotes(name) + "; " +
                   (meant ? "did you mean " + *meant + "?" : "see sluice --help"));
}

// CLI11 indents each further line of a description, but its older versions do not break long ones.
std::string description_of(const FlagInfo& info) {
  constexpr std::size_t width = 68;
  constexpr std::size_t longest_range = 16;  // A longer one tells only the size of a number type.
  std::string text(info.flag.help);
  if (is_secret(info.flag)) text += " Or set $" + info.variable() + ", which other users cannot see.";
  std::size_t start = 0;  // Of the last line.
  for (; text.size() - start > width; text[start++] = '\n') start = text.rfind(' ', start + width);
  if (info.flag.argument.empty() || info.range.empty() || info.range.size() > longest_range) return text;
  return fmt::format("{}{}({})", text, text.size() - start + info.range.size() + 3 > width ? '\n' : ' ',
                     info.range);
}

std::string coins_and_algorithms() {
  std::string text = "\nCoins:\n";
  for (const Coin& coin : coins()) {
    text += fmt::format("  {:<7} {}{}\n", coin.ticker, coin.name,
                        &coin == &default_coin() ? " (the default when you name no coin)" : "");
  }
  text += "\nPairs for dual mining:\n";
  for (const CoinPair& pair : coin_pairs())
    text += fmt::format("  {:<9} {}\n", pair.ticker(), pair.algorithm->name);
  text += "\nAlgorithms:\n";
  for (const Algorithm& algorithm : algorithms()) text += fmt::format("  {}\n", algorithm.name);
  return text;
}

}  // namespace

std::span<const CommandInfo> commands() {
  using enum Command;
  // clang-format off
  static constexpr auto table = std::to_array<CommandInfo>({
      {mine, "mine", "Mine at a pool or solo. This is the default command.",
       "--coin RVN -o pool.example:3333 -u WALLET --worker rig1"},
      {setup, "setup", "Ask for a coin, a pool and a wallet, and save them in config.json.", "setup --coin RVN --power-limit 150"},
      {coin_list, "coins", "List the coins, the VRAM that each DAG needs, and the GPUs it fits.", "coins --json", false},
      {profit, "profit", "Measure each GPU on every coin, and rank the coins by profit.",
       "profit --prices whattomine --power-cost 0.12", false},
      {demo, "demo", "Mine at a built-in pool. This needs no wallet and no network.", "demo --coin RVN --shares 20"},
      {status, "status", "Show the hashrate and the shares of your miners, or of the last run.", "status --watch", false},
      {stop, "stop", "Stop your running miners, and undo their overclocks.", "stop", false},
      {devices, "devices", "List the GPUs, with their indexes, VRAM and overclocking ranges.", "devices --template --coin RVN", false},
      {doctor, "doctor", "Find out why no GPU shows up, and which OpenCL driver is missing.", "doctor", false},
      {self_test, "self-test", "Check that each GPU computes known hashes correctly.", "self-test --coin RVN"},
      {bench, "bench", "Benchmark the hashrate, without a pool.", "bench --coin RVN,ETC --seconds 30"},
      {tune, "tune", "Find the fastest kernel settings for each GPU, and save them.", "tune --coin RVN"},
      {hash, "hash", "Hash each hex argument, or each line of the standard input.", "hash -a cn/r --height 1806260 --cpu HEX..."},
  });
  // clang-format on
  return table;
}

const Json* CommandLine::find(std::string_view long_name) const {
  const auto last = std::ranges::find(flags.rbegin(), flags.rend(), long_name, &GivenFlag::key);
  return last == flags.rend() ? nullptr : &last->value;
}

CommandLine split_command_line(const std::vector<std::string>& arguments) {
  CLI::App app;
  app.set_help_flag();  // --help is a row of the tables, since other miners' command lines may hold it too.
  declare_commands(app);
  app.allow_extras();
  const std::vector<FlagInfo> known = all_flags();
  std::map<const CLI::Option*, std::pair<const Flag*, std::size_t>> flags_and_counts;
  for (const FlagInfo& info : known) flags_and_counts[declare(app, info.flag)] = {&info.flag, 0};
  parse(app, arguments);

  CommandLine line;
  for (const CLI::Option* option : app.parse_order()) {
    auto& [flag, count] = flags_and_counts.at(option);
    line.flags.push_back(given(*flag, option->results().at(count++), std::string(flag->long_name())));
  }
  if (app.got_subcommand("help")) line.flags.push_back({"--help", true});
  std::vector<std::string> names;
  const CommandInfo* named = nullptr;
  for (const CommandInfo& info : commands()) {
    if (!app.got_subcommand(names.emplace_back(info.name))) continue;
    if (named) throw UsageError(fmt::format("{} and {} are two commands; give one", named->name, info.name));
    line.command = named = &info;
  }
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    refuse_if_flag(word, known);
    if (!named)
      throw UsageError(fmt::format("unknown command {}; {}", in_quotes(word), suggestion(word, names)));
    if (named->command != Command::hash)
      throw UsageError(
          fmt::format("unexpected argument {}; see sluice {} --help", in_quotes(word), named->name));
    line.inputs.push_back(word);
  }
  return line;
}

std::vector<GivenFlag> read_variables(const CommandLine& line) {
  return read_variables_of([&](const Flag& flag) {
           return flag.suits(line.command->command) && !is_secret(flag) && !is_overridden(flag, line);
         })
      .flags;
}

CommandLine read_secret_variables() {
  return read_variables_of(is_secret);
}

std::vector<std::string> misspelt_variables() {
  constexpr std::string_view prefix = "SLUICE_";
  std::vector<std::string> known;
  for (const FlagInfo& info : all_flags()) {
    if (info.is_setting) known.push_back(info.variable());
  }
  std::vector<std::string> warnings;
  for (const auto& [name, value] : environment_variables()) {
    if (!name.starts_with(prefix) || std::ranges::count(known, name) > 0) continue;
    const std::string word = name.substr(prefix.size());
    const auto meant = std::ranges::find_if(
        known, [&](const std::string& it) { return is_near_miss(word, it.substr(prefix.size())); });
    if (meant != known.end())
      warnings.push_back(fmt::format("${} is not a setting; did you mean ${}?", name, *meant));
  }
  return warnings;
}

std::string help_for(const CommandInfo& command) {
  const bool is_mining = command.command == Command::mine;
  std::vector<FlagInfo> flags = all_flags();
  std::erase_if(flags, [&](const FlagInfo& info) {
    const bool is_relevant = command.shows_all_flags || info.heading == this_run_heading ||
                             info.heading == choice_heading || info.heading == profit_heading;
    return info.flag.help.empty() || !info.flag.suits(command.command) || !is_relevant;
  });
  if (!is_mining)
    std::ranges::stable_partition(flags, [](const FlagInfo& it) { return it.heading == this_run_heading; });
  CLI::App app;
  app.set_help_flag();
  if (is_mining) declare_commands(app);
  for (const FlagInfo& info : flags) {
    declare(app, info.flag)
        ->description(description_of(info))
        ->option_text(std::string(info.flag.argument))
        ->group(std::string(info.heading));
  }
  CLI::Formatter formatter;
  formatter.column_width(32);
  std::string text =
      fmt::format("{}\n\nUsage:   sluice {} [FLAGS]\nExample: sluice {}\n{}{}",
                  is_mining ? "sluice is an OpenCL GPU miner with no dev fee. To begin, run: sluice setup\n"
                              "To try it without a pool or a wallet, run: sluice demo\n"
                              "It also takes the command line of T-Rex, Rigel, lolMiner or SRBMiner.\n"
                              "For the flags of a command, run: sluice COMMAND --help"
                            : command.summary,
                  is_mining ? "[COMMAND]" : command.name, command.example,
                  formatter.make_subcommands(&app, CLI::AppFormatMode::Normal),
                  formatter.make_groups(&app, CLI::AppFormatMode::Normal));
  if (!command.shows_all_flags) return text;
  return text + coins_and_algorithms() +
         "\nEach setting also has a variable: SLUICE_POWER_LIMIT=150 means --power-limit 150.\n"
         "Flags override variables, and both override config.json, which is read from the working folder\n"
         "or else from ~/.config/sluice.\n"
         "Exit status: 0 finished or stopped, 2 wrong flags or file, 3 no usable GPU, 1 anything else.\n";
}

}  // namespace sluice::config
