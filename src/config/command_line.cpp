#include "config/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "base/errors.h"
#include "config/spelling.h"
#include "config/tables.h"

namespace sluice::config {
namespace {

CLI::Option* declare(CLI::App& app, const Flag& flag) {
  const std::string names(flag.names);
  CLI::Option* option = flag.argument.empty() ? app.add_flag(names)->disable_flag_override()
                                              : app.add_option(names)->allow_extra_args(false);
  return option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

[[noreturn]] void refuse_flag(const std::string& argument, const std::vector<FlagInfo>& known) {
  const std::string name = argument.substr(0, argument.find('='));
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const FlagInfo& info : known) names.emplace_back(info.flag.long_name());
  const auto meant = nearest(name, names);
  throw UsageError("unknown flag " + in_quotes(name) + "; " +
                   (meant ? "did you mean " + *meant + "?" : "see sluice --help"));
}

// CLI11 would take the next word for a value that is empty, as in "--pass=", or that may be left out.
std::vector<std::string> with_values_spelled_out(const std::vector<std::string>& arguments,
                                                 const std::vector<FlagInfo>& known) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    const auto info = std::ranges::find_if(known, [&](const FlagInfo& it) {
      const std::string name(it.flag.long_name());
      return !it.flag.argument.empty() && (word == name || word == name + '=');
    });
    words.push_back(info == known.end() ? word : std::string(info->flag.long_name()));
    if (info == known.end()) continue;
    if (word.ends_with('=')) {
      words.emplace_back();
    } else if (!info->flag.takes(i + 1 < arguments.size() ? arguments[i + 1] : "")) {
      words.emplace_back("true");
    }
  }
  return words;
}

}  // namespace

const Json* CommandLine::find(std::string_view long_name) const {
  const auto last = std::ranges::find(flags.rbegin(), flags.rend(), long_name, &GivenFlag::key);
  return last == flags.rend() ? nullptr : &last->value;
}

CommandLine split_command_line(const std::vector<std::string>& arguments) {
  struct Declared {
    const Flag* flag = nullptr;
    std::size_t values_taken = 0;
  };
  const std::vector<FlagInfo> known = all_flags();
  std::map<const CLI::Option*, Declared> declared;

  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  for (const FlagInfo& info : known) declared[declare(app, info.flag)].flag = &info.flag;
  try {
    std::vector<std::string> last_first = with_values_spelled_out(arguments, known);
    std::ranges::reverse(last_first);
    app.parse(last_first);
  } catch (const CLI::Error& error) {
    throw UsageError(std::string(error.what()) + "; see sluice --help");
  }

  CommandLine line;
  for (const CLI::Option* option : app.parse_order()) {
    auto& [flag, values_taken] = declared.at(option);
    Json value = flag->argument.empty() ? Json(!flag->turns_off) : Json(option->results().at(values_taken++));
    const std::string name(flag->long_name());
    line.flags.push_back({name, value.from(name)});
  }
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    if (word.starts_with("\u2013") || word.starts_with("\u2014"))
      throw UsageError(in_quotes(word) + " begins with a dash from a web page; type - or -- in its place");
    if (word.starts_with('-')) refuse_flag(word, known);
    line.words.push_back(word);
  }
  return line;
}

}  // namespace sluice::config
