#include "crypto/blake3.h"

#include <algorithm>
#include <bit>

#include "crypto/words.h"

namespace sluice::blake3 {
namespace {

using Words = std::array<std::uint32_t, 16>;

constexpr std::size_t block_bytes = 64;
constexpr std::size_t chunk_bytes = 1024;
constexpr std::uint32_t chunk_start = 1, chunk_end = 2, parent = 4, root = 8;
constexpr Words iv{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                   0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
constexpr std::array<std::size_t, 16> next_order{2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};

// Only the first half of a chaining value counts.
Words compress(const Words& chain, ByteView block, std::uint32_t chunk, std::uint32_t flags) {
  Words state = chain, message = little_words<Words>(block);
  const std::array second_half{
      iv[0], iv[1], iv[2], iv[3], chunk, 0U, static_cast<std::uint32_t>(block.size()), flags};
  std::ranges::copy(second_half, state.begin() + 8);
  for (int round = 0; round < 7; ++round) {
    mix_square<16, 12, 8, 7>(state, message);
    const Words before = message;
    for (std::size_t i = 0; i < message.size(); ++i) message[i] = before[next_order[i]];
  }
  for (std::size_t i = 0; i < 8; ++i) {
    state[i] ^= state[i + 8];
    state[i + 8] ^= chain[i];
  }
  return state;
}

Words leaf(ByteView bytes, std::uint32_t chunk, std::uint32_t last_flags) {
  Words chain = iv;
  std::uint32_t flags = chunk_start;
  for (; bytes.size() > block_bytes; bytes = bytes.subspan(block_bytes), flags = 0)
    chain = compress(chain, bytes.first(block_bytes), chunk, flags);
  return compress(chain, bytes, chunk, flags | chunk_end | last_flags);
}

// The left branch has the largest power of two of the chunks that leaves some for the right.
// NOLINTNEXTLINE(misc-no-recursion): it goes as deep as the length has bits.
Words tree(ByteView bytes, std::uint32_t first_chunk, std::uint32_t flags) {
  if (bytes.size() <= chunk_bytes) return leaf(bytes, first_chunk, flags);
  const std::size_t left = std::bit_floor(bytes.size() - 1);
  Words children = tree(bytes.first(left), first_chunk, 0);
  const Words right =
      tree(bytes.subspan(left), first_chunk + static_cast<std::uint32_t>(left / chunk_bytes), 0);
  std::copy_n(right.begin(), 8, children.begin() + 8);
  return compress(iv, bytes_in(children), 0, parent | flags);
}

}  // namespace

std::array<std::uint8_t, 64> long_hash(ByteView message) {
  return std::bit_cast<std::array<std::uint8_t, 64>>(tree(message, 0, root));
}

std::array<std::uint32_t, 8> chain_after(ByteView blocks) {
  Words chain = iv;
  for (std::size_t at = 0; at < blocks.size(); at += block_bytes)
    chain = compress(chain, blocks.subspan(at, block_bytes), 0, at == 0 ? chunk_start : 0);
  return little_words<std::array<std::uint32_t, 8>>(bytes_in(chain));
}

Hash hash(ByteView message) {
  return little_words<Hash>(long_hash(message));
}

}  // namespace sluice::blake3
