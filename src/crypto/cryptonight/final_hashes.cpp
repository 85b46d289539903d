#include "crypto/cryptonight/final_hashes.h"

#include <algorithm>
#include <bit>

#include "crypto/aes.h"
#include "crypto/blake2b.h"
#include "crypto/words.h"

namespace sluice::cryptonight {
namespace {

// 0x80, zeros and a big-endian number, to fill blocks of 64 bytes.
Bytes padded_to_blocks(ByteView message, std::size_t blocks, std::uint64_t number) {
  Bytes padded(message.begin(), message.end());
  padded.push_back(0x80);
  padded.resize(64 * blocks);
  store_integer(std::span(padded).last(8), number, ByteOrder::big);
  return padded;
}

// BLAKE-256.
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

// Groestl-256.
using Matrix = std::array<std::uint8_t, 64>;  // Column by column.

enum class Permutation { p, q };

Matrix permute(Permutation which, Matrix x) {
  constexpr std::array<unsigned, 8> q_shifts{1, 3, 5, 7, 0, 2, 4, 6}, weights{2, 2, 3, 4, 5, 3, 5, 7};
  const bool is_q = which == Permutation::q;
  for (unsigned round = 0; round < 10; ++round) {
    for (unsigned column = 0; column < 8; ++column) x[8 * column + (is_q ? 7 : 0)] ^= 16 * column + round;
    Matrix y;
    for (unsigned i = 0; i < 64; ++i) {
      y[i] = s_box(x[(i + 8 * (is_q ? q_shifts[i % 8] : i % 8)) % 64] ^ (is_q ? 0xff : 0));
    }
    x = {};
    for (unsigned i = 0; i < 64; ++i) {
      for (unsigned k = 0; k < 8; ++k) x[i] ^= field_product(y[i / 8 * 8 + (i + k) % 8], weights[k]);
    }
  }
  return x;
}

Matrix operator^(Matrix x, const Matrix& y) {
  for (std::size_t i = 0; i < x.size(); ++i) x[i] ^= y[i];
  return x;
}

// JH-256.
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

// Skein-512, with a digest of 256 bits.
using SkeinWords = std::array<std::uint64_t, 8>;

enum class Part : std::uint64_t { configuration = 4, message = 48, output = 63 };

SkeinWords threefish(const SkeinWords& chain, std::uint64_t position, std::uint64_t flags, SkeinWords x) {
  constexpr std::array turns{46, 36, 19, 37, 33, 27, 14, 42, 17, 49, 36, 39, 44, 9,  54, 56,
                             39, 30, 34, 24, 13, 50, 10, 17, 25, 29, 39, 43, 8,  35, 56, 22};
  const std::array tweak{position, flags, position ^ flags};
  std::array<std::uint64_t, 9> key{};
  key[8] = 0x1bd11bdaa9fc1a22;
  for (unsigned i = 0; i < 8; ++i) key[8] ^= key[i] = chain[i];
  const auto inject = [&](unsigned number) {
    for (unsigned i = 0; i < 8; ++i) x[i] += key[(number + i) % 9];
    x[5] += tweak[number % 3];
    x[6] += tweak[(number + 1) % 3];
    x[7] += number;
  };
  for (unsigned round = 0; round < 72; ++round) {
    if (round % 4 == 0) inject(round / 4);
    for (unsigned j = 0; j < 4; ++j) {
      x[2 * j] += x[2 * j + 1];
      x[2 * j + 1] = std::rotl(x[2 * j + 1], turns[round % 8 * 4 + j]) ^ x[2 * j];
    }
    x = {x[2], x[1], x[4], x[7], x[6], x[5], x[0], x[3]};
  }
  inject(18);
  return x;
}

void take_in(SkeinWords& chain, ByteView data, Part part) {
  for (std::size_t start = 0; start == 0 || start < data.size(); start += 64) {
    const std::size_t end = std::min(start + 64, data.size());
    const auto block = little_words<SkeinWords>(data.subspan(start));
    const std::uint64_t flags = static_cast<std::uint64_t>(part) << 56 | std::uint64_t{start == 0} << 62 |
                                std::uint64_t{end == data.size()} << 63;
    chain = threefish(chain, end, flags, block);
    for (unsigned i = 0; i < 8; ++i) chain[i] ^= block[i];
  }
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

Hash groestl256(ByteView message) {
  const std::size_t blocks = (message.size() + 8) / 64 + 1;
  const Bytes padded = padded_to_blocks(message, blocks, blocks);
  Matrix chain{};
  chain[62] = 1;
  for (auto start = padded.begin(); start != padded.end(); start += 64) {
    Matrix block;
    std::copy_n(start, 64, block.begin());
    chain = permute(Permutation::p, chain ^ block) ^ permute(Permutation::q, block) ^ chain;
  }
  chain = permute(Permutation::p, chain) ^ chain;
  return little_words<Hash>(ByteView(chain).last(32));
}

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

Hash skein512_256(ByteView message) {
  constexpr std::array<std::uint8_t, 32> version_1_for_256_bits{'S', 'H', 'A', '3', 1, 0, 0, 0, 0, 1};
  SkeinWords chain{};
  take_in(chain, version_1_for_256_bits, Part::configuration);
  take_in(chain, message, Part::message);
  take_in(chain, Bytes(8), Part::output);
  return little_words<Hash>(bytes_in(chain));
}

}  // namespace sluice::cryptonight
