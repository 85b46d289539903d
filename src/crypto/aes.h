// The pieces of an AES round.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace sluice {

constexpr std::uint8_t field_product(unsigned x, unsigned y) {
  unsigned product = 0;
  for (; y != 0; y >>= 1, x = x << 1 ^ (x & 0x80 ? 0x11b : 0)) product ^= y & 1 ? x : 0;
  return static_cast<std::uint8_t>(product);
}

// The S-box and MixColumns together: the bytes of entry x are 2, 1, 1 and 3 times SB(x).
inline constexpr std::array<std::uint32_t, 256> aes_table = [] {
  std::array<std::uint32_t, 256> table{};
  const auto enter = [&](std::uint8_t x, std::uint8_t inverse) {
    std::uint32_t boxed = 0x63;
    for (int turn = 0; turn < 5; ++turn) boxed ^= std::rotl(inverse, turn);
    table[x] =
        field_product(boxed, 2) | boxed << 8 | boxed << 16 | std::uint32_t{field_product(boxed, 3)} << 24;
  };
  enter(0, 0);
  // The powers of 3 are all other bytes, and 0xf6 is its inverse.
  for (std::uint8_t x = 1, inverse = 1, count = 0; count < 255; ++count) {
    enter(x, inverse);
    x = field_product(x, 3);
    inverse = field_product(inverse, 0xf6);
  }
  return table;
}();

constexpr std::uint8_t s_box(std::uint32_t byte) {
  return static_cast<std::uint8_t>(aes_table[byte & 0xff] >> 8);
}

// One word of a round, before the key is added.
constexpr std::uint32_t aes_column(const std::array<std::uint32_t, 4>& w, unsigned i) {
  return aes_table[w[i] & 0xff] ^ std::rotl(aes_table[w[(i + 1) % 4] >> 8 & 0xff], 8) ^
         std::rotl(aes_table[w[(i + 2) % 4] >> 16 & 0xff], 16) ^
         std::rotl(aes_table[w[(i + 3) % 4] >> 24], 24);
}

}  // namespace sluice
