#pragma once

#include <array>

namespace sluice {

// A round of ChaCha and its descendants: `mix(a, b, c, d, number)` on the four columns of a square of words,
// and then on its four diagonals.
template <class Word, class Mix>
constexpr void mix_square(std::array<Word, 16>& v, Mix mix) {
  mix(v[0], v[4], v[8], v[12], 0);
  mix(v[1], v[5], v[9], v[13], 1);
  mix(v[2], v[6], v[10], v[14], 2);
  mix(v[3], v[7], v[11], v[15], 3);
  mix(v[0], v[5], v[10], v[15], 4);
  mix(v[1], v[6], v[11], v[12], 5);
  mix(v[2], v[7], v[8], v[13], 6);
  mix(v[3], v[4], v[9], v[14], 7);
}

}  // namespace sluice
