#pragma once

// The tables of the closed miners whose start lines sluice reads.

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "config/command_line.h"
#include "config/remarks.h"

namespace sluice::config {

inline constexpr std::string_view own_form =
    "sluice's own form is: sluice --coin COIN -o HOST:PORT -u WALLET --worker NAME";

struct ImportedMiner {
  unsigned bit;           // In ImportedFlag::miners.
  std::string_view name;  // For --as. Its program's name begins so, in some letter case.
  std::string_view title;
  std::string_view skips;             // In a list of values for the GPUs.
  std::string_view numbering;         // What stands before a GPU's number, where it is not sluice's index.
  bool joins_pools = false;           // Each pool flag takes a list, as in "--pool A,B".
  bool lists_may_follow_all = false;  // Unless a list is as long as that of the selected GPUs.
};

// A flag's value, or in a list one GPU's, on its way to becoming flags of sluice.
struct FlagValue {
  const Json& value;
  std::string_view becomes;
  const ImportedMiner& miner;
  bool is_on_windows;
  Remarks& remarks;
};

// What a value tells of a line whose flags sluice has too.
enum class Sign : std::uint8_t { none, theirs, ours };

struct ImportedFlag {
  enum class Takes : std::uint8_t { nothing, value, on_or_off };  // The last may be left out, for on.

  std::string_view names;  // With blanks between them.
  unsigned miners;
  Takes takes;
  std::string_view becomes;  // A flag of sluice, which also says whether this is for a pool or for GPUs.
  std::vector<GivenFlag> (*read)(const FlagValue& typed);
  Sign (*sign)(std::string_view value) = nullptr;
};

// Not a flag of sluice: it makes the limits of temperature the memory's.
inline constexpr std::string_view limits_are_for_memory = "limits are for memory";

std::span<const ImportedMiner> rivals();
std::span<const ImportedFlag> miner_flags();

// "on", "false", "1" and the like, or a list of them.
bool is_on_or_off(std::string_view word);

}  // namespace sluice::config
