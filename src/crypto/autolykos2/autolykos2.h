// Autolykos2: a nonce picks 32 rows of a table that changes with every block, and their sum is hashed.
#pragma once

#include <cstdint>
#include <vector>

#include "crypto/algorithm.h"

namespace sluice::autolykos2 {

constexpr std::uint64_t blocks_in_step = 51'200;

// The table grows by 5% at each step. A miniature's is 16,384 times smaller.
std::uint32_t rows_at(const Algorithm& algorithm, std::uint64_t height);

// A big-endian number, whose first byte is zero.
Hash row(std::uint32_t index, std::uint64_t height);

std::vector<Algorithm> algorithms();

}  // namespace sluice::autolykos2
