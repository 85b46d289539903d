#pragma once

#include <cstdint>

namespace sluice {

// The upper half of the 128-bit product. 32-bit Arm has no wider integer.
constexpr std::uint64_t high_product(std::uint64_t x, std::uint64_t y) {
  constexpr std::uint64_t low = 0xffffffff;
  const std::uint64_t middle = (x >> 32) * (y & low) + ((x & low) * (y & low) >> 32);
  const std::uint64_t other_middle = (x & low) * (y >> 32) + (middle & low);
  return (x >> 32) * (y >> 32) + (middle >> 32) + (other_middle >> 32);
}

}  // namespace sluice
