#pragma once

#include <array>
#include <bit>

namespace sluice {

// A round of ChaCha, or of a BLAKE: the same mix on the four columns of a square of words, and then on its
// four diagonals. They differ in their right rotations. `message` is in this round's order, and zero for
// ChaCha.
template <int first, int second, int third, int fourth, class Word>
constexpr void mix_square(std::array<Word, 16>& v, const std::array<Word, 16>& message) {
  const auto mix = [&](Word& a, Word& b, Word& c, Word& d, std::size_t number) {
    a += b + message[2 * number];
    d = std::rotr(d ^ a, first);
    c += d;
    b = std::rotr(b ^ c, second);
    a += b + message[2 * number + 1];
    d = std::rotr(d ^ a, third);
    c += d;
    b = std::rotr(b ^ c, fourth);
  };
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
