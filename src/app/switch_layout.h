#pragma once

#include <vector>

#include "app/layout.h"

namespace sluice {

// For --switch: gives each coin a group of its own, with the same GPUs. The pools of a pair's second coin
// become both a main and a dual group, so that it can be mined alone or in a pair. Throws UsageError for a
// pool whose coin is not known.
std::vector<GroupLayout> split_by_coin(const std::vector<GroupLayout>& groups);

}  // namespace sluice
