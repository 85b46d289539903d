// CryptoNight's scratchpad: its cells, and the main loops that walk it once it is filled.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "crypto/aes.h"
#include "crypto/cryptonight/variant.h"
#include "crypto/keccak.h"

namespace sluice::cryptonight {

// Sixteen bytes: two halves, or four words.
struct Cell {
  std::uint64_t lo = 0;
  std::uint64_t hi = 0;

  using Words = std::array<std::uint32_t, 4>;

  static constexpr Cell of(const Words& w) {
    return {w[0] | std::uint64_t{w[1]} << 32, w[2] | std::uint64_t{w[3]} << 32};
  }
  constexpr Words words() const {
    return {static_cast<std::uint32_t>(lo), static_cast<std::uint32_t>(lo >> 32),
            static_cast<std::uint32_t>(hi), static_cast<std::uint32_t>(hi >> 32)};
  }

  constexpr Cell operator+(const Cell& other) const { return {lo + other.lo, hi + other.hi}; }
  constexpr Cell operator^(const Cell& other) const { return {lo ^ other.lo, hi ^ other.hi}; }
  constexpr Cell& operator^=(const Cell& other) { return *this = *this ^ other; }
};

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

// The floats of cn/ccx and cn/gpu. Each operation must be rounded by itself, so the build turns contraction
// off.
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

struct LoopInputs {
  const Variant& variant;
  const keccak::State& state;
  ByteView input;
  std::uint64_t height;
  std::span<Cell> pad;

  std::size_t cell_at(std::uint64_t address) const { return (address & (variant.reach - 1)) / 16; }
};

// All bases but cn/gpu's.
void run_integer_loop(const LoopInputs& in);
void run_float_loop(const LoopInputs& in);

// The whole part of 2 * sqrt(2^64 + n), less 2^33.
std::uint32_t integer_root(std::uint64_t n);

}  // namespace sluice::cryptonight
