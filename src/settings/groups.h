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

// For each GPU, the index of its group, or nothing if no pool takes it. Throws UsageError for a GPU in two
// lists, and for a group that gets no GPU.
std::vector<std::optional<std::size_t>> assign_to_groups(const std::vector<NetworkSettings>& groups,
                                                         const std::vector<DeviceIdentity>& gpus);

}  // namespace sluice
