#pragma once

#include "config/command_line.h"
#include "config/refusal.h"
#include "config/tables.h"

// The lists "pools" and "gpus" of a file. Reading one replaces what an earlier file gave.
namespace sluice::config {

inline constexpr std::size_t most_entries = 2048;

void read_pools(Draft& draft, const Json& list);
Json write_pools(const Draft& draft);

void read_gpus(Draft& draft, const Json& list);

// A flag gives one value for every GPU, or a list in the order of the selected ones.
void read_gpu_flags(const CommandLine& line, DeviceSettings& devices);

// With the device flags folded in, so that the list alone has their effect.
Json write_gpus(const Draft& draft);

// Warns where a flag raises a limit of the file, or where --intensity looks like another miner's level.
void review_gpu_flags(const DeviceSettings& devices, Remarks& remarks);
// Warns of entries for an algorithm that no pool mines.
void review_entries(const Config& config, Remarks& remarks);

}  // namespace sluice::config
