// Operations on machine words that several hashes share.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "base/bytes.h"

namespace sluice {

static_assert(std::endian::native == std::endian::little, "kernels, too, take words as they lie in memory");

// The bytes as an array of little-endian words, padded with zeros or cut short.
template <class Words>
Words little_words(ByteView bytes) {
  Words words{};
  std::copy_n(bytes.begin(), std::min(bytes.size(), sizeof words),
              reinterpret_cast<std::uint8_t*>(words.data()));
  return words;
}

template <class Words>
ByteView bytes_in(const Words& words) {
  return {reinterpret_cast<const std::uint8_t*>(words.data()), std::span(words).size_bytes()};
}

// The upper half of the 128-bit product. 32-bit Arm has no wider integer.
constexpr std::uint64_t high_product(std::uint64_t x, std::uint64_t y) {
  constexpr std::uint64_t low = 0xffffffff;
  const std::uint64_t middle = (x >> 32) * (y & low) + ((x & low) * (y & low) >> 32);
  const std::uint64_t other_middle = (x & low) * (y >> 32) + (middle & low);
  return (x >> 32) * (y >> 32) + (middle >> 32) + (other_middle >> 32);
}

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
