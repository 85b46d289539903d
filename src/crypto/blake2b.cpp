#include "crypto/blake2b.h"

#include <algorithm>

#include "crypto/words.h"

namespace sluice::blake2b {
namespace {

using Chain = std::array<std::uint64_t, 8>;

constexpr std::size_t block_bytes = 128;
constexpr Chain iv{0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
                   0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
// Each round's order of the message, a hex digit for each word.
constexpr std::array<std::uint64_t, 10> orders{
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
    0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

// `length` counts the message up to this block's end.
void compress(Chain& chain, const Words& block, std::uint64_t length, bool is_last) {
  Words state{};
  std::ranges::copy(iv, std::ranges::copy(chain, state.begin()).out);
  state[12] ^= length;
  if (is_last) state[14] = ~state[14];
  for (std::size_t round = 0; round < 12; ++round) {
    Words message{};
    for (std::size_t i = 0; i < message.size(); ++i)
      message[i] = block[orders[round % 10] >> (60 - 4 * i) & 15];
    mix_round(state, message);
  }
  for (std::size_t i = 0; i < chain.size(); ++i) chain[i] ^= state[i] ^ state[i + 8];
}

}  // namespace

Hash hash(ByteView message) {
  Chain chain = iv;
  chain[0] ^= 0x01010000 | sizeof(Hash);
  std::size_t done = 0;
  do {
    const ByteView block = message.subspan(done, std::min(block_bytes, message.size() - done));
    done += block.size();
    compress(chain, little_words<Words>(block), done, done == message.size());
  } while (done < message.size());
  return little_words<Hash>(bytes_in(chain));
}

}  // namespace sluice::blake2b
