// Splits a command line, and finds out which miner it was written for.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "config/command_line.h"
#include "config/file.h"
#include "config/import/files.h"
#include "config/import/translator.h"
#include "config/tables.h"
#include "platform/machine.h"

namespace sluice::config {
namespace {

constexpr std::string_view own_form =
    "sluice's own form is: sluice --coin COIN -o HOST:PORT -u WALLET --worker NAME";

// A list counts too, as in SRBMiner's "--tls false,true".
bool is_on_or_off(std::string_view word) {
  return is_one_of(lower_case(word.substr(0, word.find_first_of(",;"))), "on off true false 1 0");
}

const ImportedMiner* miner_named(std::string_view program) {
  const std::string name = lower_case(program.substr(program.find_last_of("/\\") + 1));
  const auto found =
      std::ranges::find_if(closed_source_miners, [&](const auto& it) { return name.starts_with(it.name); });
  return found == closed_source_miners.end() ? nullptr : &*found;
}

std::optional<Flag> own_flag(std::string_view name) {
  static const std::vector<FlagInfo> flags = all_flags();
  const auto found =
      std::ranges::find_if(flags, [&](const FlagInfo& it) { return is_one_of(name, it.flag.names, ','); });
  return found == flags.end() ? std::nullopt : std::optional(found->flag);
}

// The flag that `words` begin with, and its value.
Argument first_argument(const ImportedMiner& miner, std::span<const std::string> words) {
  const std::string& word = words[0];
  if (!word.starts_with('-') || word == "-" || word == "--") return {.words = {word}, .value = true};
  const std::string next = words.size() > 1 ? words[1] : "";
  const bool is_long = word.starts_with("--");
  const bool is_short = !is_long && !miner.is_closed_source();  // It may be "-t4".
  const std::string name = word.substr(0, is_long ? word.find('=') : is_short ? 2 : word.size());
  Argument argument{.words = {word}, .rows = rows_for(miner, name), .value = true};
  if (name != word) argument.value = word.substr(name.size() + (is_long ? 1 : 0));
  // "-no-color" is a typing mistake, and not the bare flag -n.
  if (is_short && name != word) std::erase_if(argument.rows, [](auto* row) { return !row->needs_value(); });
  bool takes_next = false;
  if (!argument.rows.empty()) {
    const ImportedFlag& row = *argument.rows[0];
    argument.meaning = row.becomes;
    takes_next = row.needs_value() || (row.takes == ImportedFlag::Takes::on_or_off && is_on_or_off(next));
  } else if (const auto own = own_flag(name)) {
    argument.meaning = own->long_name();
    takes_next = own->takes(next);
  } else {  // An unknown flag is taken to own the value after it, which may be a negative number.
    takes_next = !next.empty() && (next[0] != '-' || parse_whole(next.substr(1, 1)));
  }
  if (takes_next && name == word) {
    if (words.size() > 1) argument.words.push_back(next);
    argument.value = words.size() > 1 ? Json(next) : Json();
  }
  argument.value.from(name);
  return argument;
}

MinerCommandLine split_as(const ImportedMiner& miner, std::span<const std::string> words) {
  MinerCommandLine line{.miner = &miner, .is_from_windows = system_defaults().imported_power_is_percent};
  for (; !words.empty(); words = words.subspan(line.arguments.back().words.size()))
    line.arguments.push_back(first_argument(miner, words));
  return line;
}

bool is_pool_address(std::string_view value) {
  const std::size_t colon = value.rfind(':');
  if (colon == std::string_view::npos || !parse_whole(value.substr(colon + 1))) return false;
  // Beside a config file, "rig:1234" is more likely the password of its pools.
  return (value.find('.') < colon && value.find_first_of("@=") == std::string_view::npos) || !default_file();
}

// Whether a flag that sluice has too comes with a value that only this miner would take.
bool has_value_of(const ImportedMiner& miner, const Argument& it) {
  const std::string& value = it.value.scalar();
  const auto has = [&](std::string_view part) { return value.find(part) != std::string::npos; };
  if (it.rows[0]->takes == ImportedFlag::Takes::on_or_off) return it.value.string().has_value();
  if (it.name() == "-c") return find_coin(value) != nullptr;
  if (it.name() == "-w") return value.find_first_not_of("0123456789,_ ") != std::string::npos;
  if (it.name() == "--password") return miner.has_pool_lists && (has("#;") || has("#!"));
  if (value.starts_with("[1]") || value.starts_with("[2]"))
    return miner.name == "rigel" && it.meaning != "--pass";
  if (it.meaning == "--url")
    return it.name() == "-p" ? is_pool_address(value) : miner.has_pool_lists && has(",");
  if (it.meaning == "--algo" || it.meaning == "--coin") return miner.has_pool_lists && has(";");
  if (it.meaning == "--devices") return it.name() != "-d" && is_one_of(lower_case(value), "amd nvidia");
  if (it.meaning == "--fan") return has(miner.name == "lolminer" ? "*" : "t");
  return it.meaning == "--time-limit" && value == "0";
}

// How well the line fits its miner. Zero if nothing in it tells that miner from sluice.
std::size_t score_of(const MinerCommandLine& line) {
  const bool has_own_pools = std::ranges::any_of(line.arguments, [](const Argument& it) {
    return it.rows.empty() && is_one_of(it.meaning, "--url --config");
  });
  std::size_t known_flags = 0;
  bool has_new_flag = false;  // One that neither sluice nor the open source miners have.
  bool has_value = false;
  for (const Argument& it : line.arguments) {
    if (it.rows.empty()) continue;
    // lolMiner's -p is a pool and its -c a coin, but here they are a password and a file.
    if (it.name() == "-p" && it.meaning == "--url" && has_own_pools) return 0;
    if (std::error_code ignored; it.name() == "-c" && std::filesystem::exists(it.value.scalar(), ignored))
      return 0;
    ++known_flags;
    has_new_flag |= !own_flag(it.name()) && rows_for(open_source_miners, it.name()).empty();
    has_value |= has_value_of(*line.miner, it);
  }
  if (!has_new_flag && !(has_value && line.find("--user --config"))) return 0;
  return 2 * known_flags + (has_value ? 1 : 0);
}

std::string quoted_for_shell(const std::string& word) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz0123456789+,-./:=@_";
  if (!word.empty() && lower_case(word).find_first_not_of(plain) == std::string::npos) return word;
  const Defaults system = system_defaults();
  return fmt::format("{0}{1}{0}", system.shell_quote,
                     fmt::join(split(printable(word), system.shell_quote), system.escaped_shell_quote));
}

// The line may be for a miner that sluice does not know at all, so the message names none.
void refuse_unknown_flags(const MinerCommandLine& line, std::string command) {
  std::vector<std::string> unknown;
  for (const Argument& it : line.arguments) {
    const std::string& value = it.value.scalar();
    const bool is_secret = (is_one_of(it.meaning, "--pass --userpass --http-access-token") && value != "x") ||
                           value.find('@', value.find(':')) != std::string::npos;
    if (it.is_unknown_flag()) {
      unknown.push_back(in_quotes(split(it.words[0], '=')[0]));
    } else {
      for (const std::string& word : is_secret ? std::vector{it.name(), std::string(masked)} : it.words)
        command += ' ' + quoted_for_shell(word);
    }
  }
  if (unknown.empty()) return;
  throw UsageError(
      fmt::format("sluice does not know these flags: {}\nWithout them, the command line is: {}\n{}",
                  join(unknown), command, own_form));
}

// For comparing two miners' readings. Empty if the line is refused.
std::string translation_of(const MinerCommandLine& line) try {
  Remarks ignored;
  const ImportedArguments imported = translate(line, ignored);
  return join(imported.arguments) + Json::array(imported.gpus).text();
} catch (const UsageError&) {
  return "";
}

// Explains a short flag that is used as yet another miner means it.
void check_clash(const Argument& it, const std::string& next, bool has_wallet, Remarks& remarks) {
  const std::string& flag = it.name();
  const bool has_value =
      !next.starts_with('-') && std::ranges::count(commands(), next, &CommandInfo::name) == 0;
  const auto number = parse_whole(split(next, ',')[0]);
  const auto fail = [&](std::string_view text) { throw UsageError(fmt::format("{} {}", flag, text)); };
  const auto warn = [&](std::string_view text) {
    remarks.warnings.push_back(fmt::format("{} {} {}", flag, printable(next, 20), text));
  };
  if (flag == "--server" || (is_one_of(flag, "-s -w") && has_value && !number) ||
      (flag == "-P" && next.find("://") != std::string::npos))
    fail(fmt::format("belongs to a kind of command line that sluice does not read; {}", own_form));
  if (it.meaning == "--keepalive" && has_value)
    fail("takes no value; for cgminer's -k use --kernel, and for another interval use the config file");
  if (flag == "-r" && has_value && !number)
    fail("takes the number of retries; for xmr-stak's -r use --rig-id");
  if (flag == "-l" && number) fail("takes the name of a log file; for cgminer's -l use --print-time");
  if (flag == "-O" && has_wallet && next.find('.') < next.find(':') &&
      parse_whole(split(next, ':').back()) > 1023U)
    fail("takes USER:PASSWORD, not a pool as in xmr-stak; give the pool with -o and --tls");
  if (flag == "-v" && !has_value)
    fail("is XMRig's CPU variant, and needs a value; use --verbose, or -V for the version");
  if (flag == "-v") warn("is XMRig's CPU variant here; for cgminer's -v use --vectors");
  if (flag == "-i" && number > 0U && number <= 100U)
    warn("is xmr-stak's HTTP port here; if you meant an intensity, remove it");
  if (flag == "-w" && number && (*number % 32 != 0 || next.starts_with('0')))
    warn("is cgminer's worksize here; for a rig's name use --worker");
}

ImportedArguments import_open_source_flags(const MinerCommandLine& line,
                                           const std::vector<std::string>& words, Remarks& remarks) {
  const bool has_wallet = line.find("--user") != nullptr;
  for (std::size_t start = 0; const Argument& it : line.arguments) {
    if (it.words[0] == it.name())
      check_clash(it, start + 1 < words.size() ? words[start + 1] : "-", has_wallet, remarks);
    start += it.words.size();
  }
  const bool is_own = std::ranges::all_of(line.arguments, [](const Argument& it) { return it.rows.empty(); });
  // One unknown flag among sluice's own is likely misspelt, and the parser suggests the right one.
  if (!is_own || std::ranges::count_if(line.arguments, &Argument::is_unknown_flag) > 1)
    refuse_unknown_flags(line, "sluice");
  return is_own ? ImportedArguments{words} : translate(line, remarks);
}

}  // namespace

bool is_other_miner(std::string_view program) {
  return miner_named(program) != nullptr;
}

ImportedArguments import_arguments(std::vector<std::string> arguments, Remarks& remarks) {
  std::optional<std::string> program;
  if (!arguments.empty() && !arguments[0].starts_with('-') && is_other_miner(arguments[0])) {
    program = arguments[0];
    arguments.erase(arguments.begin());
  }
  const MinerCommandLine own = split_as(open_source_miners, arguments);
  if (const Argument* as = own.find("--as")) program = as->value.scalar();

  std::vector<MinerCommandLine> best;
  std::size_t best_score = 1;
  std::vector<std::string> names;
  for (const ImportedMiner& miner : closed_source_miners) {
    MinerCommandLine line = split_as(miner, arguments);
    line.is_from_windows |= lower_case(program.value_or("")).ends_with(".exe");
    const std::size_t score = !program ? score_of(line) : miner_named(*program) == &miner ? 1 : 0;
    names.emplace_back(miner.name);
    if (score > best_score) best.clear();
    if (score >= best_score) best.push_back(std::move(line));
    best_score = std::max(best_score, score);
  }
  if (best.empty() && program) expected(Json(*program).from("--as"), join(names, " or "));
  if (best.empty()) return import_open_source_flags(own, arguments, remarks);

  const MinerCommandLine& first = best.front();
  refuse_unknown_flags(
      first, program && !own.find("--as") ? fmt::format("sluice --as {}", first.miner->name) : "sluice");
  const auto list = [&](std::string_view ImportedMiner::*member) {
    std::string text;
    for (const MinerCommandLine& line : best)
      text += fmt::format("{}{}", text.empty() ? "" : " or ", line.miner->*member);
    return text;
  };
  if (std::ranges::any_of(best,
                          [&](const auto& it) { return translation_of(it) != translation_of(first); })) {
    throw UsageError(
        fmt::format("this command line could be for {}, and they read it differently; add --as {}",
                    list(&ImportedMiner::title), list(&ImportedMiner::name)));
  }
  remarks.notices.push_back("the flags are read as a command line of " + list(&ImportedMiner::title));
  return translate(first, remarks);
}

}  // namespace sluice::config
