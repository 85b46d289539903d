// The exact roots and 128-bit divisions of XelisHash.
#pragma once

#include <compare>
#include <cstdint>

namespace sluice::xelis {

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
