#include "config/invocation.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iomanip>
#include <iostream>

#include "base/errors.h"
#include "base/text.h"
#include "base/version.h"
#include "config/command_line.h"
#include "config/file.h"
#include "config/formats.h"
#include "config/import/import.h"
#include "config/merge.h"
#include "config/pools.h"
#include "config/tables.h"
#include "platform/folders.h"
#include "platform/terminal.h"

namespace sluice {
namespace {

using namespace config;

void check_flags_suit(const CommandInfo& command, const CommandLine& line) {
  for (const FlagInfo& info : all_flags()) {
    if (!line.has(info.flag.long_name()) || info.flag.suits(command.command)) continue;
    if (!has_settings(command.command)) {
      throw UsageError(fmt::format("{} takes no {}, since it acts on every miner that this user runs",
                                   command.name, info.flag.long_name()));
    }
    std::vector<std::string> names;
    for (const CommandInfo& other : commands()) {
      if (info.flag.suits(other.command)) names.emplace_back(other.name);
    }
    throw UsageError(fmt::format("{} is a flag of {}, not of {}", info.flag.long_name(), join(names, " and "),
                                 command.name));
  }
}

// An empty value most often comes from an unset variable. Ignoring it would drop a coin, a proxy or a
// fingerprint.
void refuse_empty_values(const std::vector<GivenFlag>& flags) {
  constexpr std::array may_be_empty{"--user",      "--pass",   "--worker",
                                    "--worker-id", "--rig-id", "--api-worker-id"};
  for (const auto& [name, value] : flags) {
    if (value.string() && trim(value.scalar()).empty() && std::ranges::count(may_be_empty, name) == 0)
      throw UsageError(value.origin() + " is empty; give it a value, or leave it out");
  }
}

void add_variables(CommandLine& line, Remarks& remarks) {
  line.variables = read_variables(line);
  refuse_empty_values(line.variables);
  std::vector<std::string> names;
  names.reserve(line.variables.size());
  for (const GivenFlag& variable : line.variables) names.push_back(variable.value.origin());
  if (!names.empty()) remarks.notices.push_back("settings from " + join(names));
  for (const std::string& warning : misspelt_variables()) remarks.warnings.push_back(warning);
}

// Takes a list such as "--coin RVN,ETC" out of the line, and returns its algorithms.
std::vector<const Algorithm*> take_listed_algorithms(CommandLine& line) {
  const auto list = std::ranges::find_if(line.flags, [](const GivenFlag& it) {
    return names_algorithm(it) && it.value.scalar().find(',') != std::string::npos;
  });
  if (list == line.flags.end()) return {};
  const Command command = line.command->command;
  if (command != Command::bench && command != Command::tune && command != Command::self_test &&
      command != Command::profit)
    refuse(list->value, "only bench, tune, self-test and profit take a list");
  if (std::ranges::count_if(line.flags, names_algorithm) > 1)
    refuse(list->value, "is a list, so give no other -a or --coin");
  std::vector<const Algorithm*> listed;
  for (const std::string_view name : split(list->value.scalar(), ',')) {
    Draft draft;
    read_flags(general_table(), {{list->key, list->value.with_text(name)}}, draft);
    if (!draft.config.algorithm) expected(list->value, "names with one comma and no space between them");
    if (std::ranges::count(listed, draft.config.algorithm) == 0) listed.push_back(draft.config.algorithm);
  }
  line.flags.erase(list);
  return listed;
}

std::vector<std::filesystem::path> files_to_read(const CommandLine& line) {
  std::vector<std::filesystem::path> files;
  for (const auto& [name, path] : line.flags) {
    if (name == "--config") files.push_back(expand_home(path.scalar()));
  }
  if (!files.empty()) return files;
  if (const auto file = default_file()) files.push_back(*file);
  return files;
}

void add_remarks(Remarks remarks, bool drops_tuning, Invocation& invocation) {
  std::ranges::sort(remarks.idle);
  remarks.idle.erase(std::unique(remarks.idle.begin(), remarks.idle.end()), remarks.idle.end());
  if (!remarks.idle.empty())
    remarks.notices.push_back("these settings do not apply to sluice: " + join(remarks.idle));
  if (!remarks.hardware.empty()) {
    remarks.warnings.push_back(
        "sluice ignores these settings, so they do not protect your GPUs: " + join(remarks.hardware) +
        ". Use its own, such as power_limit, core_clock and fan");
  }
  if (remarks.has_tuning && !drops_tuning) {
    remarks.warnings.emplace_back(
        "the imported intensities were tuned for another miner's kernels, and may be slow here. "
        "--ignore-imported-tuning lets sluice choose");
  }
  invocation.notices = std::move(remarks.notices);
  invocation.warnings = std::move(remarks.warnings);
  invocation.overridden = std::move(remarks.overridden);
}

Bytes read_input(std::string_view word, std::size_t number, const Algorithm& algorithm) {
  word = trim(word);
  if (word.starts_with("0x") || word.starts_with("0X")) word.remove_prefix(2);
  const auto input = from_hex(word);
  if (!input) {
    throw UsageError(
        fmt::format("input {}: expected an even number of hex digits, but got {}", number, in_quotes(word)));
  }
  if (input->size() < algorithm.min_input || input->size() > algorithm.max_input) {
    const std::string sizes = algorithm.min_input == algorithm.max_input
                                  ? std::to_string(algorithm.min_input)
                                  : fmt::format("{} to {}", algorithm.min_input, algorithm.max_input);
    throw UsageError(
        fmt::format("input {}: {} takes {} bytes, but got {}", number, algorithm.name, sizes, input->size()));
  }
  return *input;
}

std::vector<Bytes> read_inputs(std::span<const std::string> words, const Invocation& invocation) {
  const Algorithm* algorithm = invocation.config.algorithm;
  if (!algorithm)
    throw UsageError(fmt::format("hash needs an algorithm, such as -a {}", default_algorithm().name));
  if (algorithm->dual)
    throw UsageError(fmt::format("hash takes one algorithm, and {} is a pair", algorithm->name));
  if (algorithm->needs_height && !invocation.height)
    throw UsageError(fmt::format("{} depends on the block height: give --height N", algorithm->name));
  std::vector<Bytes> inputs;
  const auto add = [&](const std::string& word) {
    inputs.push_back(read_input(word, inputs.size() + 1, *algorithm));
  };
  const auto add_standard_input = [&] {
    constexpr int longest_word = 1 << 16;  // More than any algorithm takes, so that endless input is refused.
    for (std::string word; std::cin >> std::setw(longest_word) >> word;) add(word);
  };
  if (words.empty() && !is_terminal(stdin)) add_standard_input();
  for (const std::string& word : words) word == "-" ? add_standard_input() : add(word);
  if (inputs.empty())
    throw UsageError("hash needs at least one input in hex, as an argument or on the standard input");
  return inputs;
}

}  // namespace

std::vector<std::string> without_own_name(std::vector<std::string> words) {
  if (!words.empty() && !is_other_miner(words.front())) words.erase(words.begin());
  return words;
}

Invocation read_invocation(const std::vector<std::string>& arguments) {
  Remarks remarks;
  const ImportedArguments imported = import_arguments(arguments, remarks);
  CommandLine line = split_command_line(imported.arguments);
  line.gpus = imported.gpus;
  const CommandInfo& command = *line.command;
  if (line.has("--help")) return {.command = Command::print_text, .text = help_for(command)};
  if (line.has("--version"))
    return {.command = Command::print_text, .text = fmt::format("sluice {}\n", full_version())};

  check_flags_suit(command, line);
  refuse_empty_values(line.flags);
  // The setup saves its settings in a file, where a variable's value would outlast the variable.
  if (has_settings(command.command) && command.command != Command::setup) add_variables(line, remarks);
  Invocation invocation{.arguments = arguments, .command = command.command};
  if (has_settings(command.command)) invocation.files = files_to_read(line);
  if (command.command == Command::setup && !invocation.files.empty()) {
    // A new file in the working folder would hide the one in the user's config folder.
    invocation.file_to_write = invocation.files.back();
    invocation.files = {invocation.file_to_write};
    if (std::error_code unknown; !std::filesystem::exists(invocation.file_to_write, unknown))
      invocation.files.clear();
  }
  read_flags(one_run_table(), line.flags, invocation);
  invocation.named_algorithms = take_listed_algorithms(line);
  if (invocation.jobs && !invocation.job_time) throw UsageError("--jobs needs --job-time");
  std::vector<Json> files;
  files.reserve(invocation.files.size());
  for (const auto& file : invocation.files) {
    invocation.file_stamps.push_back(stamp_of(file));
    files.push_back(config::read_file(file));
  }
  invocation.config = merge(files, line, command.command, remarks);
  add_remarks(remarks, line.has("--ignore-imported-tuning"), invocation);
  for (const auto* flags : {&line.variables, &line.flags}) {
    for (const auto& [name, value] : *flags) {
      if (name == "--dialect") invocation.dialect = value.scalar();
    }
  }
  // The ranking is there to find a better coin than the file's, so only a flag narrows it.
  const bool ranks_all =
      command.command == Command::profit && std::ranges::none_of(line.flags, names_algorithm);
  if (invocation.named_algorithms.empty() && invocation.config.algorithm && !ranks_all)
    invocation.named_algorithms = {invocation.config.algorithm};
  for (const Algorithm* algorithm : invocation.named_algorithms) {
    if (const Json* height = line.find("--height")) Whole{0, algorithm->max_height}.read(*height);
  }
  if (command.command == Command::hash) invocation.inputs = read_inputs(line.inputs, invocation);
  return invocation;
}

}  // namespace sluice
