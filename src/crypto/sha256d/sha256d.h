#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "crypto/algorithm.h"

namespace sluice::sha256d {

constexpr std::size_t header_bytes = 80;

using State = std::array<std::uint32_t, 8>;

extern const std::array<std::uint32_t, 64> round_constants;
extern const State initial_state;

// All of a header's first hash that does not depend on its nonce, which is word 3 of the second block.
struct Midstate {
  State after_block;                    // The first 64 bytes.
  State after_rounds;                   // Four rounds further, with a nonce of zero.
  std::array<std::uint32_t, 20> words;  // The second block's schedule, likewise.
};

Midstate midstate_of(ByteView header);

Hash hash(ByteView bytes);

std::vector<Algorithm> algorithms();

}  // namespace sluice::sha256d
