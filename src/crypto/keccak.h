#pragma once

#include <array>
#include <cstdint>

#include "base/bytes.h"

namespace sluice::keccak {

using State = std::array<std::uint64_t, 25>;

// Bytes in a block of Keccak-256.
constexpr std::size_t rate_256 = 136;

constexpr std::array<std::uint64_t, 24> round_constants = [] {
  std::array<std::uint64_t, 24> constants{};
  unsigned generator = 1;
  for (std::uint64_t& constant : constants) {
    for (unsigned bit = 0; bit < 7; ++bit) {
      constant |= std::uint64_t{generator & 1} << ((1U << bit) - 1);
      generator = generator << 1 ^ (generator & 0x80 ? 0x171 : 0);
    }
  }
  return constants;
}();

void permute(State& state);
// Keccak-f[800].
void permute(std::array<std::uint32_t, 25>& state);

// With the original padding, not SHA-3's: a whole number of blocks.
Bytes padded(ByteView message, std::size_t rate);

// The whole state once the message has been taken in.
State absorb(ByteView message, std::size_t rate);

}  // namespace sluice::keccak
