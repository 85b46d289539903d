// For cn/ccx and cn/gpu. Every operation must be rounded by itself, so the build turns contraction off.
#pragma once

#include <bit>
#include <cstdint>

namespace sluice::cryptonight {

constexpr float word_scale = 536870880.0F;

inline float with_bits(float x, std::uint32_t keep, std::uint32_t set) {
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(x) & keep) | set);
}

// The same sign and mantissa, with a magnitude from 2 to 4.
inline float normalized(float x) {
  return with_bits(x, 0x807fffff, 0x40000000);
}

inline float to_float(std::uint32_t word) {
  return static_cast<float>(static_cast<std::int32_t>(word));
}

inline std::uint32_t to_word(float x) {
  return static_cast<std::uint32_t>(static_cast<std::int32_t>(x));
}

}  // namespace sluice::cryptonight
