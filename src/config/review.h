#pragma once

#include <vector>

#include "config/command_line.h"
#include "config/invocation.h"
#include "config/remarks.h"

// Settings that are valid, but perhaps not what their user thinks.
namespace sluice::config {

// Limits of the files that flags raise, and a number of hashes that looks like another miner's intensity.
void review_gpu_flags(const DeviceSettings& devices, Remarks& remarks);

// Entries of "gpus" for an algorithm that no pool mines.
void review_entries(const Config& config, Remarks& remarks);

// `file` is in sluice's format.
void list_overridden(const Json& file, const CommandLine& line, Remarks& remarks);

}  // namespace sluice::config
