// AES on CryptoNight's cells.
#pragma once

#include <bit>

#include "crypto/aes.h"
#include "crypto/cryptonight/cell.h"

namespace sluice::cryptonight {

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
