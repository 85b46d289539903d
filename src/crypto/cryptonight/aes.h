// The pieces of AES that CryptoNight and Groestl are built from.
#pragma once

#include <bit>

#include "crypto/cryptonight/cell.h"

namespace sluice::cryptonight {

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

constexpr std::uint32_t aes_column(const Cell::Words& w, unsigned i) {
  return aes_table[w[i] & 0xff] ^ std::rotl(aes_table[w[(i + 1) % 4] >> 8 & 0xff], 8) ^
         std::rotl(aes_table[w[(i + 2) % 4] >> 16 & 0xff], 16) ^
         std::rotl(aes_table[w[(i + 3) % 4] >> 24], 24);
}

constexpr Cell aes_round(const Cell& cell, const Cell& key) {
  const Cell::Words w = cell.words();
  return Cell::of({aes_column(w, 0), aes_column(w, 1), aes_column(w, 2), aes_column(w, 3)}) ^ key;
}

// The first ten round keys of AES-256.
constexpr std::array<Cell, 10> round_keys(const Cell& first, const Cell& second) {
  std::array<Cell, 10> keys{first, second};
  for (unsigned n = 2; n < keys.size(); ++n) {
    const std::uint32_t last = std::rotr(keys[n - 1].words()[3], n % 2 == 0 ? 8 : 0);
    std::uint32_t carry = n % 2 == 0 ? 1U << (n / 2 - 1) : 0;
    for (unsigned shift = 0; shift < 32; shift += 8) carry ^= std::uint32_t{s_box(last >> shift)} << shift;
    Cell::Words words = keys[n - 2].words();
    for (std::uint32_t& word : words) carry = word ^= carry;
    keys[n] = Cell::of(words);
  }
  return keys;
}

}  // namespace sluice::cryptonight
