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

}  // namespace

bool CommandLine::has(std::string_view long_name) const {
  return std::ranges::count(flags, long_name, &Value::key) > 0;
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
    std::vector<std::string> last_first(arguments.rbegin(), arguments.rend());
    app.parse(last_first);
  } catch (const CLI::Error& error) {
    throw UsageError(std::string(error.what()) + "; see sluice --help");
  }

  CommandLine line;
  for (const CLI::Option* option : app.parse_order()) {
    auto& [flag, values_taken] = declared.at(option);
    Value value = flag->argument.empty() ? Value::boolean(!flag->turns_off)
                                         : Value::string(option->results().at(values_taken++));
    value.key = value.origin = flag->long_name();
    line.flags.push_back(std::move(value));
  }
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    if (word.starts_with('-')) refuse_flag(word, known);
    line.words.push_back(word);
  }
  return line;
}

}  // namespace sluice::config
