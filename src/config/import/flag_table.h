// The other miners whose command lines sluice reads, and what each of their flags means.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace sluice::config {

struct ImportedMiner {
  std::size_t column = 0;  // In ImportedFlag::names.
  std::string_view name;   // For --as. The name of the miner's program begins with it.
  std::string_view title;
  std::string_view skip = "_";        // Leaves a GPU out of a list of values.
  std::string_view gpu_prefix;        // Goes before the miner's GPU numbers, where they are not sluice's.
  bool has_pool_lists = false;        // As in "--pool A,B --wallet V,W".
  bool lists_may_follow_all = false;  // A list that is not as long as the GPU selection is for all GPUs.

  bool is_closed_source() const { return column > 0; }
};

// The flags of XMRig, xmr-stak and cgminer fit beside sluice's, so any command line may have them.
inline constexpr ImportedMiner open_source_miners;

// These give other meanings to sluice's flags and to each other's, so a command line is read as one of them.
inline constexpr auto closed_source_miners = std::to_array<ImportedMiner>({
    {.column = 1, .name = "t-rex", .title = "T-Rex", .skip = "0", .gpu_prefix = "nvidia:"},
    {.column = 2, .name = "rigel", .title = "Rigel", .gpu_prefix = "nvidia:"},
    {.column = 3, .name = "lolminer", .title = "lolMiner", .skip = "*", .lists_may_follow_all = true},
    {.column = 4,
     .name = "srbminer",
     .title = "SRBMiner",
     .gpu_prefix = "amd-first:",
     .has_pool_lists = true},
});

struct ImportedFlag {
  // A `choice` must be among the `replacements`. A bare `on_or_off` flag means on.
  enum class Takes : std::uint8_t { value, choice, on_or_off, nothing };
  enum class Action : std::uint8_t {
    rename,
    drop,               // sluice does this anyway.
    drop_with_notice,   // It concerns only the other miner.
    drop_with_warning,  // The user may count on it to protect the GPUs.
    reject,             // `becomes` is the reason.
    cgminer_key,        // `becomes` is a key of cgminer's file.
    xmrig_amd_list,     // `becomes` is a key of a thread in xmrig-amd's file.
    // Each of these is a function of the translator.
    algorithm,
    api_address,
    gpu_selection,
    power_limit,
    fan,
    temperature_ranges,
  };

  // sluice's flag, which also decides whether the value is for a pool, for GPUs or for the whole run.
  std::string_view becomes;
  std::array<std::string_view, 1 + closed_source_miners.size()> names;  // By miner, with spaces between.
  Takes takes = Takes::value;
  Action action = Action::rename;
  std::string_view replacements;  // Of values, as in "x=0 off=". An empty replacement drops the flag.
  std::size_t coin = 0;           // 1 for a flag of the second coin in dual mining.

  bool needs_value() const { return takes == Takes::value || takes == Takes::choice; }
};

// Empty if the miner has no such flag. A flag that does two things has two rows.
std::vector<const ImportedFlag*> rows_for(const ImportedMiner& miner, std::string_view name);

}  // namespace sluice::config
