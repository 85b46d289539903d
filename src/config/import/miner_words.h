#pragma once

#include <string>
#include <vector>

#include "config/import/miners.h"

namespace sluice::config {

// A line as one miner would take it apart.
struct MinerWords {
  struct Word {
    const ImportedFlag* row;  // Null: a flag of sluice, which any line may have.
    GivenFlag flag;           // Its value's origin is the name as typed.
  };

  const ImportedMiner* miner = nullptr;
  bool is_on_windows = false;
  std::vector<Word> words;
  std::vector<std::string> others;           // What is neither a flag nor its value.
  std::vector<std::string> unknown;          // Flags that neither this miner's table nor sluice has.
  std::vector<std::string> without_unknown;  // The arguments that remain, with their secrets masked.
};

// Throws UsageError for what sluice cannot do.
CommandLine translate_miner_words(const MinerWords& line, Remarks& remarks);

}  // namespace sluice::config
