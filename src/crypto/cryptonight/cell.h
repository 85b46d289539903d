#pragma once

#include <array>
#include <cstdint>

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

}  // namespace sluice::cryptonight
