#pragma once

#include <cstdint>
#include <vector>

#include "crypto/algorithm.h"

namespace sluice::cryptonight {

// Which main loop a variant has.
enum class Base { v0, v1, v2, r, gpu };

// Changes to a base, as bits.
enum Tweak : unsigned { fold = 1, reverse = 2, ccx = 4, heavy = 8, tube = 16, xhv = 32 };

// Algorithm::parameters of this family.
struct Variant {
  std::uint32_t memory = 0;
  std::uint32_t iterations = 0;
  Base base = Base::v0;
  unsigned tweaks = 0;
  std::uint32_t reach = memory;  // The bytes that the main loop visits.

  bool has(Tweak tweak) const { return (tweaks & tweak) != 0; }
  std::uint32_t cells() const { return memory / 16; }

  // Whether the scratchpad is absorbed twice, with its cells mixed.
  bool absorbs_heavily() const { return has(heavy) || base == Base::gpu; }
};

constexpr std::size_t max_input = 407;  // Three blocks of Keccak.

std::vector<Algorithm> algorithms();

}  // namespace sluice::cryptonight
