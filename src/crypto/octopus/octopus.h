// Conflux's Octopus. An input is a header of 32 bytes, then the nonce, big-endian.
#pragma once

#include <vector>

#include "crypto/algorithm.h"
#include "crypto/dataset/epoch.h"

namespace sluice::octopus {

constexpr std::uint32_t page_nodes = 4;

const ethash::EpochRule& epochs_of(const Algorithm& algorithm);

std::vector<Algorithm> algorithms();

}  // namespace sluice::octopus
