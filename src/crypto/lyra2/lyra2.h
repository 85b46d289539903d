// Lyra2 as Webchain and MintMe use it: a matrix of 16,384 rows of 4 cells, and no salt.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "crypto/algorithm.h"

namespace sluice::lyra2 {

constexpr std::size_t rows = 16384;
constexpr std::size_t columns = 4;
constexpr std::size_t cell_words = 12;
constexpr std::size_t row_bytes = columns * cell_words * 8;
constexpr std::size_t block_bytes = 64;

// Algorithm::parameters of this family.
struct Version {
  unsigned time_cost = 1;
};

using State = std::array<std::uint64_t, 16>;

std::vector<Algorithm> algorithms();

// The input with the hash's parameters and the padding: a whole number of blocks.
Bytes padded_message(ByteView input, const Version& version);

// The sponge after it has taken in whole blocks.
State absorb(ByteView blocks);

}  // namespace sluice::lyra2
