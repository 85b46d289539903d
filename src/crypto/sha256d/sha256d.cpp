#include "crypto/sha256d/sha256d.h"

#include <algorithm>
#include <bit>

namespace sluice::sha256d {
namespace {

using Schedule = std::array<std::uint32_t, 64>;

// OpenSSL hashes. It has no lasting way to give a midstate, so the rounds stand here too.
Schedule schedule_of(ByteView block) {
  Schedule w{};
  for (std::size_t i = 0; i < 16; ++i) {
    w[i] = static_cast<std::uint32_t>(load_integer(block.subspan(4 * i, 4), ByteOrder::big));
  }
  for (std::size_t i = 16; i < w.size(); ++i) {
    const std::uint32_t x = w[i - 15], y = w[i - 2];
    w[i] = w[i - 16] + (std::rotr(x, 7) ^ std::rotr(x, 18) ^ x >> 3) + w[i - 7] +
           (std::rotr(y, 17) ^ std::rotr(y, 19) ^ y >> 10);
  }
  return w;
}

State run_rounds(State state, const Schedule& w, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const auto [a, b, c, d, e, f, g, h] = state;
    const std::uint32_t t = h + (std::rotr(e, 6) ^ std::rotr(e, 11) ^ std::rotr(e, 25)) +
                            ((e & f) | (~e & g)) + round_constants[i] + w[i];
    const std::uint32_t u =
        (std::rotr(a, 2) ^ std::rotr(a, 13) ^ std::rotr(a, 22)) + ((a & b) | (c & (a | b)));
    state = {t + u, a, b, c, d + t, e, f, g};
  }
  return state;
}

struct DoubleHasher final : Hasher {
  Digest hash(ByteView input, std::uint64_t /*height*/) override { return {.hash = sha256d::hash(input)}; }
};

}  // namespace

const std::array<std::uint32_t, 64> round_constants{
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

const State initial_state{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                          0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

Midstate midstate_of(ByteView header) {
  Midstate midstate{.after_block = run_rounds(initial_state, schedule_of(header), 64)};
  for (std::size_t i = 0; i < initial_state.size(); ++i) midstate.after_block[i] += initial_state[i];

  std::array<std::uint8_t, 64> block{};
  std::ranges::copy(header.subspan(64, 12), block.begin());
  block[16] = 0x80;
  store_integer(std::span(block).last(8), 8 * header_bytes, ByteOrder::big);
  const Schedule w = schedule_of(block);
  midstate.after_rounds = run_rounds(midstate.after_block, w, 4);
  std::copy_n(w.begin(), midstate.words.size(), midstate.words.begin());
  return midstate;
}

Hash hash(ByteView bytes) {
  return sha256(sha256(bytes));
}

std::vector<Algorithm> algorithms() {
  return {
      {.name = "sha256d",
       .aliases = {"sha-256d", "sha256", "sha-256"},
       .family = "sha256d",
       .dialect = "bitcoin",
       .min_input = header_bytes,
       .max_input = header_bytes,
       .nonce = {.offset = 76, .size = 4},
       .hash_order = ByteOrder::little,
       // Bitcoin's block 125552.
       .known_answer = {"0100000081cd02ab7e569e8bcd9317e2fe99f2de44d49ab2b8851ba4a308000000000000e320b6c2"
                        "fffc8d750423db8b1eb942ae710e951ed797f7affc8892b0f1fc122bc7f5d74df2b9441a42a14695",
                        "1dbd981fe6985776b644b173a4d0385ddc1aa2a829688d1e0000000000000000"},
       .make_hasher = hasher_of_type<DoubleHasher>}};
}

}  // namespace sluice::sha256d
