#include <algorithm>

#include "crypto/cryptonight/final_hashes.h"
#include "crypto/words.h"

namespace sluice::cryptonight {
namespace {

constexpr unsigned rounds = 42;

using Nibbles = Bytes;  // One in each byte.

// Bit 0 is the highest of the first byte or nibble.
unsigned bit_of(ByteView items, std::size_t bit, unsigned item_bits) {
  return items[bit / item_bits] >> (item_bits - 1 - bit % item_bits) & 1;
}

void set_bit(Bytes& bytes, std::size_t bit, unsigned value) {
  bytes[bit / 8] |= value << (7 - bit % 8);
}

// The bits of `selectors` choose between the two S-boxes.
Nibbles round_of(const Nibbles& in, const Nibbles& selectors) {
  const auto boxed = [&](std::size_t i) {
    const std::uint64_t box = bit_of(selectors, i, 4) ? 0x3c6d5719f204bae8 : 0x904bdc3f1a26758e;
    return static_cast<unsigned>(box >> (60 - 4 * in[i]) & 15);
  };
  const auto doubled = [](unsigned x) { return 2 * x ^ (x < 8 ? 0 : 0x13); };
  const std::size_t pairs = in.size() / 2;
  const auto turned = [&](std::size_t pair) { return pair / 2 + pair % 2 * pairs / 2; };
  Nibbles out(in.size());
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    const unsigned odd = boxed(2 * pair + 1) ^ doubled(boxed(2 * pair));
    out[2 * turned(pair)] = static_cast<std::uint8_t>(boxed(2 * pair) ^ doubled(odd));
    out[2 * turned(pair ^ 1) + 1] = static_cast<std::uint8_t>(odd);
  }
  return out;
}

const std::vector<Nibbles>& round_constants() {
  static const std::vector<Nibbles> constants = [] {
    std::vector<Nibbles> all(1);
    const Hash root_of_two =
        *hash_from_hex("6a09e667f3bcc908b2fb1366ea957d3e3adec17512775099da2f590b0667322a");
    for (const std::uint8_t byte : root_of_two) {
      all[0].push_back(byte >> 4);
      all[0].push_back(byte & 15);
    }
    while (all.size() < rounds) all.push_back(round_of(all.back(), Nibbles(16)));
    return all;
  }();
  return constants;
}

void compress(Bytes& state, ByteView block) {
  const auto place = [](std::size_t bit) { return bit / 4 / 2 + bit / 4 % 2 * 128 + bit % 4 * 256; };
  for (std::size_t i = 0; i < 64; ++i) state[i] ^= block[i];
  Nibbles nibbles(256);
  for (std::size_t bit = 0; bit < 1024; ++bit)
    nibbles[bit / 4] |= bit_of(state, place(bit), 8) << (3 - bit % 4);
  for (const Nibbles& constant : round_constants()) nibbles = round_of(nibbles, constant);
  std::ranges::fill(state, 0);
  for (std::size_t bit = 0; bit < 1024; ++bit) set_bit(state, place(bit), bit_of(nibbles, bit, 4));
  for (std::size_t i = 0; i < 64; ++i) state[64 + i] ^= block[i];
}

}  // namespace

Bytes jh_initial_state() {
  Bytes state(128);
  state[0] = 1;
  compress(state, Bytes(64));
  return state;
}

Bytes jh_sliced_constants() {
  Bytes sliced(32 * rounds);
  for (std::size_t bit = 0; bit < 8 * sliced.size(); ++bit) {
    const std::size_t round = bit / 256, side = bit / 128 % 2, column = bit % 128;
    const std::size_t turned = (column | column << 7) >> round % 7 & 127;
    set_bit(sliced, bit, bit_of(round_constants()[round], 2 * turned + side, 4));
  }
  return sliced;
}

Hash jh256(ByteView message) {
  const Bytes padded = padded_to_blocks(message, (message.size() + 63) / 64 + 1, 8 * message.size());
  Bytes state = jh_initial_state();
  for (std::size_t start = 0; start < padded.size(); start += 64)
    compress(state, ByteView(padded).subspan(start, 64));
  return little_words<Hash>(ByteView(state).last(32));
}

}  // namespace sluice::cryptonight
