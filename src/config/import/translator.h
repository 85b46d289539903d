#pragma once

#include "config/import/flag_table.h"
#include "config/import/import.h"

namespace sluice::config {

// A flag with its value, or a word that is no flag.
struct Argument {
  std::vector<std::string> words;         // As typed.
  std::vector<const ImportedFlag*> rows;  // Empty unless it is a flag of the other miner.
  std::string meaning;                    // The row's `becomes`, or the long name of sluice's own flag.
  Json value;                             // True for a bare flag, null if it is missing.

  const std::string& name() const {
    return value.origin();
  }  // The flag as typed. Empty for a word that is no flag.
  bool is_unknown_flag() const { return rows.empty() && meaning.empty() && !name().empty(); }
};

// A command line, split as one miner would split it.
struct MinerCommandLine {
  const ImportedMiner* miner = nullptr;
  bool is_from_windows = false;
  std::vector<Argument> arguments;

  const Argument* find(std::string_view meanings) const;  // The last that has one of these, or null.
};

// Throws UsageError for what sluice cannot do.
ImportedArguments translate(const MinerCommandLine& line, Remarks& remarks);

}  // namespace sluice::config
