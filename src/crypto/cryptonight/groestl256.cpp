#include <algorithm>

#include "crypto/aes.h"
#include "crypto/cryptonight/final_hashes.h"
#include "crypto/words.h"

namespace sluice::cryptonight {
namespace {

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

}  // namespace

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

}  // namespace sluice::cryptonight
