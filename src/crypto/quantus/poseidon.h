// The Poseidon2 permutation, with Quantus's field and constants.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "crypto/words.h"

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

constexpr std::size_t width = 12;
constexpr std::size_t full_rounds = 8;  // The partial rounds come after half of them.
constexpr std::size_t partial_rounds = 22;

using State = std::array<Element, width>;

extern const std::array<State, full_rounds> full_constants;
extern const std::array<Element, partial_rounds> partial_constants;
extern const State diagonal;

// The linear layers that end a full round and a partial one.
State outer(State state);
State inner(State state);

State permute(State state);

// The constants of a hash's last two permutations, each carried back through the linear layers to the powers
// before. There a kernel adds them for nothing, as part of a product.
struct Addends {
  Addends();

  std::array<State, 2 * full_rounds> full;
  std::array<Element, partial_rounds> partial;  // For element 0, the only one with a power.
};

}  // namespace sluice::quantus
