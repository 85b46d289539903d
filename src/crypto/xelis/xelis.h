// XelisHash v3: a scratchpad is filled by ChaCha8, walked at random, and digested by BLAKE3.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "crypto/algorithm.h"

namespace sluice::xelis {

// The input, which the coin calls the work, is these fields in a row.
constexpr std::size_t header_bytes = 32, time_bytes = 8, nonce_bytes = 8, extranonce_bytes = 32,
                      key_bytes = 32;
constexpr std::size_t work_bytes = header_bytes + time_bytes + nonce_bytes + extranonce_bytes + key_bytes;

// Values of 64 bits in each half of the scratchpad, and steps in each of the walk's two passes.
constexpr std::uint32_t half_values = 33'984;

std::vector<Algorithm> algorithms();

// The walk takes exact roots and 128-bit divisions, which the tests also compare with the kernels'.
struct Wide {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  auto operator<=>(const Wide&) const = default;
};

// The low halves of both.
struct Division {
  std::uint64_t quotient = 0;
  std::uint64_t remainder = 0;
};

// The divisor is not zero.
Division divide(Wide rest, Wide divisor);

// The square root, rounded down. For the highest inputs the coin's own code overflows, which is now a rule.
std::uint64_t root(std::uint64_t n);

std::uint64_t power_modulo(std::uint64_t base, std::uint64_t exponent, std::uint64_t modulus);

}  // namespace sluice::xelis
