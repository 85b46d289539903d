// Conflux's Octopus. An input is a header of 32 bytes, then the nonce, big-endian.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/bytes.h"
#include "crypto/algorithm.h"
#include "crypto/dataset/epoch.h"

namespace sluice::octopus {

constexpr std::uint32_t page_nodes = 4;

const ethash::EpochRule& epochs_of(const Algorithm& algorithm);

std::vector<Algorithm> algorithms();

// Each group of 32 nonces has a polynomial of its own, and shares out its values at the header's points.
constexpr std::uint32_t modulus = 1'032'193;  // A prime: 2^14 * 63 + 1.
constexpr std::uint32_t generator = 11;
constexpr std::size_t points = 1024;  // And as many coefficients.
constexpr std::size_t group = 32;

constexpr std::uint32_t times(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint32_t>(std::uint64_t{a} * b % modulus);
}

constexpr std::uint32_t power(std::uint32_t base, std::uint64_t exponent) {
  std::uint32_t result = 1;
  for (; exponent != 0; exponent /= 2, base = times(base, base)) {
    if (exponent % 2 != 0) result = times(result, base);
  }
  return result;
}

using Key = std::array<std::uint64_t, 4>;

// Of an input's header.
Key key_of(ByteView input);

// Point n is a t^2 + b t + c, where t is w^n.
struct Curve {
  explicit Curve(const Key& key);
  std::uint32_t point(std::size_t n) const;

  std::uint32_t a, b, c, w;
};

// The values that fall to this nonce.
std::array<std::uint32_t, points / group> values_for(const Key& key, std::uint64_t nonce);

}  // namespace sluice::octopus
