// Quantus's proof of work. An input is a header of 32 bytes, then a nonce of 64.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "crypto/algorithm.h"
#include "crypto/quantus/poseidon.h"

namespace sluice::quantus {

constexpr std::size_t header_bytes = 32;
constexpr std::size_t nonce_bytes = 64;

// The 32 bytes that one permutation takes in.
using Block = std::array<std::uint32_t, 8>;

// From one nonce to the next, the words of the last block move by these steps, modulo 2^32. The first linear
// layer turns them into +35 for element 0, -35 for element 4 and nothing for the other ten, whose first round
// is thus the same along a line of nonces.
constexpr std::array<std::int32_t, 8> nonce_steps{-4, 17, -11, 3, 4, -17, 11, -3};

// The state before the last block, and that block.
State midstate_of(ByteView input);
Block last_block_of(ByteView input);

// How many nonces, from this one on, lie on a line: it ends where a word wraps.
std::uint32_t line_length(const Block& last_block);

State absorb(State state, const Block& block);

std::vector<Algorithm> algorithms();

}  // namespace sluice::quantus
