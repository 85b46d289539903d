#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>
#include "crypto/ethash/algorithms.h"
#include "crypto/ethash/kawpow_program.h"
#include "crypto/keccak.h"

namespace sluice::ethash {
namespace {

using Word = std::uint32_t;
using Octet = std::array<Word, 8>;
using Lanes = std::array<std::array<Word, 32>, 16>;

// Keccak-f[800] of these words, with a filler after them whose first letter really is lower case.
Octet absorb(const Octet& first, std::span<const Word> second) {
  constexpr std::string_view filler = "rAVENCOINKAWPOW";
  std::array<Word, 25> state{};
  std::ranges::copy(second, std::ranges::copy(first, state.begin()).out);
  for (std::size_t i = 8 + second.size(); i < state.size(); ++i)
    state[i] = static_cast<unsigned char>(filler[i - 8 - second.size()]);
  keccak::permute(state);
  Octet output{};
  std::copy_n(state.begin(), output.size(), output.begin());
  return output;
}

Word math(Word operation, Word x, Word y) {
  const int turn = static_cast<int>(y % 32);
  const std::array<Word, 11> results{x + y,
                                     x * y,
                                     static_cast<Word>(std::uint64_t{x} * y >> 32),
                                     std::min(x, y),
                                     std::rotl(x, turn),
                                     std::rotr(x, turn),
                                     x & y,
                                     x | y,
                                     x ^ y,
                                     static_cast<Word>(std::countl_zero(x) + std::countl_zero(y)),
                                     static_cast<Word>(std::popcount(x) + std::popcount(y))};
  return results[operation];
}

Word merge(Word old, Word value, const Instruction& it) {
  const std::array<Word, 4> results{33 * old + value, 33 * (old ^ value),
                                    std::rotl(old, it.merge_turn()) ^ value,
                                    std::rotr(old, it.merge_turn()) ^ value};
  return results[it.merge_form()];
}

class KawPowHasher final : public Hasher {
 public:
  explicit KawPowHasher(const Algorithm& algorithm) : algorithm_(algorithm) {}

  Digest hash(ByteView input, std::uint64_t height) override {
    move_to(height);
    Octet header{};
    std::memcpy(header.data(), input.data(), sizeof header);
    const Octet seed = absorb(header, std::bit_cast<std::array<Word, 2>>(algorithm_.nonce.read(input)));

    Lanes lanes{};
    for (Word lane = 0; lane < lanes.size(); ++lane) {
      Kiss99 random(seed[0], seed[1], lane, lane);
      for (Word& word : lanes[lane]) word = random.draw();
    }
    const std::vector<Instruction> program = kawpow_program(height / blocks_in_period);
    for (Word round = 0; round < 64; ++round) run_round(program, round, lanes);

    Octet mix{};
    mix.fill(fnv_basis);
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      mix[lane % 8] =
          fnv1a(mix[lane % 8], std::accumulate(lanes[lane].begin(), lanes[lane].end(), fnv_basis, fnv1a));
    }
    return {std::bit_cast<Hash>(absorb(seed, mix)), std::bit_cast<Hash>(mix)};
  }

 private:
  void move_to(std::uint64_t height) {
    const Parameters& parameters = parameters_of(algorithm_);
    const Epoch epoch = parameters.epoch_at(height);
    if (cache_ && cache_->epoch() == epoch) return;
    cache_ = parameters.caches->get(epoch);
    table_ = cache_->dataset_nodes(0, 256);
  }

  void run_round(const std::vector<Instruction>& program, Word round, Lanes& lanes) const {
    const std::vector<Node> page =
        cache_->dataset_nodes(lanes[round % 16][0] % (cache_->epoch().dataset_nodes / 4) * 4, 4);
    const auto word = [](const std::vector<Node>& nodes, Word index) {
      return nodes[index / 16][index % 16];
    };
    for (Word lane = 0; lane < lanes.size(); ++lane) {
      auto& r = lanes[lane];
      for (const Instruction& it : program) {
        const Word value = it.kind == Instruction::Kind::math ? math(it.operation, r[it.a], r[it.b])
                           : it.kind == Instruction::Kind::look_up
                               ? word(table_, r[it.a] % 4096)
                               : word(page, (lane ^ round) % 16 * 4 + it.a);
        r[it.target] = merge(r[it.target], value, it);
      }
    }
  }

  const Algorithm& algorithm_;
  LightCaches::Pointer cache_;
  std::vector<Node> table_;  // The dataset's first 16 KiB.
};

}  // namespace

std::unique_ptr<Hasher> make_kawpow_hasher(const Algorithm& algorithm) {
  return std::make_unique<KawPowHasher>(algorithm);
}

}  // namespace sluice::ethash
