#pragma once

#include <string>
#include <vector>

namespace sluice::config {

// What a user should be told about the settings.
struct Remarks {
  std::vector<std::string> notices;
  std::vector<std::string> warnings;
  std::vector<std::string> idle;        // Another miner's settings that do not apply.
  std::vector<std::string> hardware;    // Those of them that set clocks, fans or voltages.
  std::vector<std::string> overridden;  // Keys of the files that flags win over.
  bool has_tuning = false;
};

}  // namespace sluice::config
