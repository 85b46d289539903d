#pragma once

#include <cstdint>

#include "crypto/wide.h"

namespace sluice::quantus {

// A number modulo the prime 2^64 - 2^32 + 1, always below it.
class Element {
 public:
  static constexpr std::uint64_t prime = 0xffffffff00000001;

  constexpr Element(std::uint64_t value = 0) : value_(value >= prime ? value - prime : value) {}

  constexpr std::uint64_t value() const { return value_; }
  bool operator==(const Element&) const = default;

  friend constexpr Element operator-(Element a, Element b) {
    return a.value_ - b.value_ + (a.value_ < b.value_ ? prime : 0);
  }
  friend constexpr Element operator+(Element a, Element b) { return a - (prime - b.value_); }
  constexpr Element& operator+=(Element other) { return *this = *this + other; }

  friend constexpr Element operator*(Element a, Element b) {
    constexpr std::uint64_t word = 0xffffffff;
    const std::uint64_t high = high_product(a.value_, b.value_);
    // Modulo the prime, 2^64 is 2^32 - 1, and 2^96 is -1.
    return Element(a.value_ * b.value_) + (high & word) * word - (high >> 32);
  }

  constexpr Element power(std::uint64_t exponent) const {
    Element result = 1;
    for (Element square = *this; exponent != 0; exponent /= 2, square = square * square) {
      if (exponent % 2 != 0) result = result * square;
    }
    return result;
  }
  constexpr Element inverse() const { return power(prime - 2); }

 private:
  std::uint64_t value_;
};

}  // namespace sluice::quantus
