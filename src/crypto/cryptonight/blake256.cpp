#include <algorithm>

#include "crypto/blake2b.h"
#include "crypto/cryptonight/final_hashes.h"

namespace sluice::cryptonight {
namespace {

using Words = std::array<std::uint32_t, 16>;
using Chain = std::array<std::uint32_t, 8>;

constexpr Words pi{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0,
                   0x082efa98, 0xec4e6c89, 0x452821e6, 0x38d01377, 0xbe5466cf, 0x34e90c6c,
                   0xc0ac29b7, 0xc97c50dd, 0x3f84d5b5, 0xb5470917};

void compress(Chain& chain, ByteView block, std::uint64_t bits) {
  const auto word = [&](std::size_t i) {
    return static_cast<std::uint32_t>(load_integer(block.subspan(4 * i, 4), ByteOrder::big));
  };
  Words v;
  for (unsigned i = 0; i < 8; ++i) {
    v[i] = chain[i];
    v[i + 8] = pi[i] ^ static_cast<std::uint32_t>(i < 4 ? 0 : i < 6 ? bits : bits >> 32);
  }
  for (unsigned round = 0; round < 14; ++round) {
    Words message;
    for (unsigned i = 0; i < 16; ++i)
      message[i] = word(blake2b::message_index(round, i)) ^ pi[blake2b::message_index(round, i ^ 1)];
    mix_square<16, 12, 8, 7>(v, message);
  }
  for (unsigned i = 0; i < 8; ++i) chain[i] ^= v[i] ^ v[i + 8];
}

}  // namespace

Hash blake256(ByteView message) {
  Bytes padded = padded_to_blocks(message, (message.size() + 8) / 64 + 1, 8 * message.size());
  padded[padded.size() - 9] |= 1;
  Chain chain{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
  for (std::size_t start = 0; start < padded.size(); start += 64) {
    const std::size_t counted = start < message.size() ? std::min(start + 64, message.size()) : 0;
    compress(chain, ByteView(padded).subspan(start, 64), 8 * counted);
  }
  Hash digest;
  for (std::size_t i = 0; i < 8; ++i)
    store_integer(std::span(digest).subspan(4 * i, 4), chain[i], ByteOrder::big);
  return digest;
}

}  // namespace sluice::cryptonight
