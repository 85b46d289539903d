#include "crypto/blake2b.h"

#include <algorithm>

namespace sluice::blake2b {
namespace {

using Chain = std::array<std::uint64_t, 8>;

constexpr std::size_t block_bytes = 128;

// `length` counts the message up to this block's end.
void compress(Chain& chain, const Words& block, std::uint64_t length, bool is_last) {
  Words state{};
  std::ranges::copy(iv, std::ranges::copy(chain, state.begin()).out);
  state[12] ^= length;
  if (is_last) state[14] = ~state[14];
  for (std::size_t round = 0; round < 12; ++round) {
    Words message{};
    for (std::size_t i = 0; i < message.size(); ++i) message[i] = block[message_index(round, i)];
    mix_round(state, message);
  }
  for (std::size_t i = 0; i < chain.size(); ++i) chain[i] ^= state[i] ^ state[i + 8];
}

// The first 32 bytes of a digest of that size.
Hash start_of_digest(ByteView message, std::uint64_t digest_bytes) {
  Chain chain = iv;
  chain[0] ^= 0x01010000 | digest_bytes;
  std::size_t done = 0;
  do {
    const ByteView block = message.subspan(done, std::min(block_bytes, message.size() - done));
    done += block.size();
    compress(chain, little_words<Words>(block), done, done == message.size());
  } while (done < message.size());
  return little_words<Hash>(bytes_in(chain));
}

}  // namespace

Hash hash(ByteView message) {
  return start_of_digest(message, 32);
}

Hash first_half_of_hash_512(ByteView message) {
  return start_of_digest(message, 64);
}

}  // namespace sluice::blake2b
