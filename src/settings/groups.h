#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "settings/device.h"
#include "settings/pool.h"

namespace sluice {

// Pools with the same `devices`, in any order, back each other up. The groups come in the order of their
// first pools.
std::vector<NetworkSettings> split_into_groups(const NetworkSettings& network);

// Throws UsageError for a GPU that two lists name alike. It needs no look at the GPUs.
void check_lists_apart(const std::vector<NetworkSettings>& groups);

// The index of the group that a GPU mines for, if any. Throws UsageError for a GPU in two lists.
std::optional<std::size_t> group_of(const std::vector<NetworkSettings>& groups, const DeviceIdentity& gpu);

}  // namespace sluice
