#include "config/import/miner_command_line.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>

#include "base/errors.h"
#include "base/text.h"
#include "config/import/miner_words.h"
#include "config/tables.h"
#include "platform/defaults.h"

namespace sluice::config {
namespace {

const ImportedMiner* miner_named(std::string_view program) {
  const std::string name = lower_case(program.substr(program.find_last_of("/\\") + 1));
  const auto found =
      std::ranges::find_if(rivals(), [&](const ImportedMiner& it) { return name.starts_with(it.name); });
  return found == rivals().end() ? nullptr : &*found;
}

// Removes it from the arguments.
std::optional<std::string> take_name(std::vector<std::string>& arguments) {
  std::optional<std::string> name;
  if (!arguments.empty() && !arguments[0].starts_with('-') && names_other_miner(arguments[0])) {
    name = arguments[0];
    arguments.erase(arguments.begin());
  }
  const auto as = std::ranges::find_if(
      arguments, [](const std::string& it) { return it == "--as" || it.starts_with("--as="); });
  if (as == arguments.end()) return name;
  const auto end = *as == "--as" && as + 1 != arguments.end() ? as + 2 : as + 1;
  name = *as != "--as" ? as->substr(5) : *(end - 1);
  arguments.erase(as, end);
  return name;
}

bool has_name(std::string_view names, char separator, std::string_view name) {
  return std::ranges::count(split(names, separator), name) > 0;
}

// One miner's reading of a line, and how well it fits.
struct SensorReading {
  MinerWords line;
  std::size_t known = 0;   // Flags that this miner has.
  bool is_marked = false;  // By one that sluice lacks.
  bool has_sign = false;   // A value that sluice would not take so.
  bool is_ruled_out = false;

  std::size_t score() const { return 2 * known + (has_sign ? 1 : 0); }
  bool is_likely() const {
    const bool has_login = has("-u --user --username --wallet --config");
    // Beside sluice's own pools, -p is their password, and not lolMiner's pool.
    const bool takes_password_for_pool =
        has("--url --config") && std::ranges::any_of(line.words, [](const MinerWords::Word& it) {
          return it.row && it.flag.key == "-p" && it.row->becomes == "--url";
        });
    return !is_ruled_out && !takes_password_for_pool && (is_marked || (has_sign && has_login));
  }
  bool has(std::string_view names) const {
    return std::ranges::any_of(line.words,
                               [&](const MinerWords::Word& it) { return has_name(names, ' ', it.flag.key); });
  }
};

bool is_value(std::string_view word) {
  return !word.empty() && (word[0] != '-' || word.find_first_of("0123456789") == 1);
}

// As a shell takes it back.
std::string quoted_for_shell(const std::string& word) {
  const auto is_plain = [](unsigned char it) {
    return std::isalnum(it) != 0 || std::strchr("+,-./:=@_", it);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  const bool is_windows = system_defaults().program_suffix == ".exe";
  const char quote = is_windows ? '"' : '\'';
  std::string quoted(1, quote);
  for (const char letter : printable(word))
    quoted += letter != quote ? std::string(1, letter) : is_windows ? "\"\"" : "'\\''";
  return quoted + quote;
}

// The line may be that of a miner which sluice does not know at all, so this names none.
void refuse_unknown(const MinerWords& line, std::string_view named) {
  if (line.unknown.empty()) return;
  std::string command = named.empty() ? "sluice" : fmt::format("sluice --as {}", named);
  for (const std::string& word : line.without_unknown) command += ' ' + quoted_for_shell(word);
  throw UsageError(
      fmt::format("sluice does not know these flags: {}\nWithout them, the command line is: {}\n{}",
                  join(line.unknown), command, own_form));
}

SensorReading read_as(const ImportedMiner& miner, const std::vector<std::string>& arguments,
                      const std::vector<FlagInfo>& ours) {
  using enum ImportedFlag::Takes;
  SensorReading reading{
      .line = {.miner = &miner, .is_on_windows = system_defaults().program_suffix == ".exe"}};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    const std::string name = word.starts_with("--") ? word.substr(0, word.find('=')) : word;
    const auto found = std::ranges::find_if(miner_flags(), [&](const ImportedFlag& it) {
      return (it.miners & miner.bit) != 0 && has_name(it.names, ' ', name);
    });
    const ImportedFlag* const row = found == miner_flags().end() ? nullptr : &*found;
    const auto own =
        std::ranges::find_if(ours, [&](const FlagInfo& it) { return has_name(it.flag.names, ',', name); });
    const std::string_view next = i + 1 < arguments.size() ? std::string_view(arguments[i + 1]) : "";
    const bool needs_value = row ? row->takes == value : own != ours.end() && own->flag.takes(next);
    const bool lacks_value = needs_value && name == word && i + 1 == arguments.size();
    if ((!row && (own == ours.end() || own->heading.empty())) || lacks_value) {
      if (!word.starts_with('-')) {
        reading.line.others.push_back(word);
        reading.line.without_unknown.push_back(word);
      } else {
        reading.line.unknown.push_back(in_quotes(name));
        while (i + 1 < arguments.size() && is_value(arguments[i + 1])) ++i;
      }
      continue;
    }

    std::optional<std::string> text;
    if (name != word) text = word.substr(name.size() + 1);
    if (!text && (needs_value || (row && row->takes == on_or_off && is_on_or_off(next))))
      text = arguments[++i];
    reading.line.without_unknown.push_back(name);
    const bool is_secret =
        has_name("--pass --userpass --http-access-token", ' ', row ? row->becomes : own->flag.long_name());
    const bool has_login = text && text->find('@') != std::string::npos && text->find(':') < text->rfind('@');
    if (text)
      reading.line.without_unknown.push_back((is_secret && text != "x") || has_login ? std::string(masked)
                                                                                     : *text);
    Json given = text ? Json(*text) : Json(row || !own->flag.turns_off);
    reading.line.words.push_back({row, {row ? name : std::string(own->flag.long_name()), given.from(name)}});
    const Sign sign = row && row->sign ? row->sign(text.value_or("")) : Sign::none;
    reading.known += row ? 1 : 0;
    reading.is_marked |= own == ours.end();
    reading.has_sign |= sign == Sign::theirs;
    reading.is_ruled_out |= sign == Sign::ours;
  }
  return reading;
}

std::string meaning_of(const MinerWords& line) {
  Remarks unheard;
  Json meaning = Json::object();
  try {
    const CommandLine translated = translate_miner_words(line, unheard);
    for (const auto& [name, value] : translated.flags) meaning.add(name, value);
  } catch (const UsageError&) {
    return "";
  }
  return meaning.text();
}

std::string choices_of(const std::vector<const ImportedMiner*>& miners,
                       std::string_view ImportedMiner::*member) {
  std::vector<std::string> names;
  names.reserve(miners.size());
  for (const ImportedMiner* miner : miners) names.emplace_back(miner->*member);
  return join(names, " or ");
}

std::optional<CommandLine> recognise(std::vector<SensorReading> readings, Remarks& remarks) {
  std::erase_if(readings, [](const SensorReading& it) { return !it.is_likely(); });
  if (readings.empty()) return std::nullopt;
  const std::size_t most = std::ranges::max(readings, {}, &SensorReading::score).score();
  std::erase_if(readings, [&](const SensorReading& it) { return it.score() < most; });
  std::vector<const ImportedMiner*> miners;
  miners.reserve(readings.size());
  for (const SensorReading& reading : readings) miners.push_back(reading.line.miner);
  const MinerWords& first = readings.front().line;
  refuse_unknown(first, "");
  if (!std::ranges::all_of(
          readings, [&](const SensorReading& it) { return meaning_of(it.line) == meaning_of(first); })) {
    throw UsageError(fmt::format("this line could be that of {}, and they read it differently; add --as {}",
                                 choices_of(miners, &ImportedMiner::title),
                                 choices_of(miners, &ImportedMiner::name)));
  }
  remarks.notices.push_back("the flags are read as a line of " + choices_of(miners, &ImportedMiner::title));
  return translate_miner_words(first, remarks);
}

}  // namespace

bool names_other_miner(std::string_view program) {
  return miner_named(program) != nullptr;
}

std::optional<CommandLine> read_miner_command_line(std::vector<std::string> arguments, Remarks& remarks) {
  const std::vector<FlagInfo> ours = all_flags();
  const std::optional<std::string> name = take_name(arguments);
  if (!name) {
    std::vector<SensorReading> readings;
    for (const ImportedMiner& miner : rivals()) readings.push_back(read_as(miner, arguments, ours));
    return recognise(std::move(readings), remarks);
  }
  const ImportedMiner* const miner = miner_named(*name);
  if (!miner) {
    std::vector<const ImportedMiner*> all;
    for (const ImportedMiner& each : rivals()) all.push_back(&each);
    expected(Json(*name).from("--as"), choices_of(all, &ImportedMiner::name));
  }
  MinerWords line = read_as(*miner, arguments, ours).line;
  refuse_unknown(line, miner->name);
  line.is_on_windows |= lower_case(*name).ends_with(".exe");
  remarks.notices.push_back(fmt::format("the flags are read as a line of {}", miner->title));
  return translate_miner_words(line, remarks);
}

}  // namespace sluice::config
