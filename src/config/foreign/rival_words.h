#pragma once

#include <string>
#include <vector>

#include "config/foreign/rivals.h"

namespace sluice::config {

// A line as one miner would take it apart.
struct RivalWords {
  struct Word {
    const RivalFlag* row;  // Null: a flag of sluice, which any line may have.
    GivenFlag flag;        // Its value's origin is the name as typed.
  };

  const Rival* miner = nullptr;
  bool is_on_windows = false;
  std::vector<Word> words;
  std::vector<std::string> others;  // No flag, or an unknown one.
};

// Throws UsageError for what sluice cannot do.
CommandLine translate_rival_words(const RivalWords& line, Remarks& remarks);

}  // namespace sluice::config
