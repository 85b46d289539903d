#pragma once

#include <string>
#include <vector>

#include "app/stats/snapshot.h"

namespace sluice {

// Why a GPU is paused, idle or slowed. Empty: it is none of these.
std::string describe_state(const GpuStatus& gpu);

// A heading and a row for each GPU. A column that no GPU has a value for is left out.
std::vector<std::string> gpu_table(const Snapshot& now);

}  // namespace sluice
