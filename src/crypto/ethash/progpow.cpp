#include "crypto/ethash/progpow.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "crypto/dataset/light_cache.h"
#include "crypto/ethash/algorithms.h"
#include "crypto/keccak.h"
#include "crypto/words.h"

namespace sluice::ethash {
namespace {

using Word = std::uint32_t;
using Pair = std::array<Word, 2>;
using Octet = std::array<Word, 8>;
using Lanes = std::array<std::array<Word, ProgPowRule::max_registers>, 16>;

// Keccak-f[800] of these words in a row, and zeros.
Octet absorb(const Octet& first, std::span<const Word> second, std::span<const Word> third) {
  std::array<Word, 25> state{};
  std::ranges::copy(third, std::ranges::copy(second, std::ranges::copy(first, state.begin()).out).out);
  keccak::permute(state);
  return little_words<Octet>(bytes_in(state));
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

class ProgPowHasher final : public DagHasher {
 public:
  explicit ProgPowHasher(const Algorithm& algorithm)
      : algorithm_(algorithm), rule_(parameters_of(algorithm).progpow.value()) {}

  Digest hash(ByteView input, std::uint64_t height) override {
    const LightCache& cache = cache_of(parameters_of(algorithm_).epochs.at(height));
    if (dag_start_epoch_ != cache.epoch()) dag_start_ = cache.dag_nodes(0, 256);
    dag_start_epoch_ = cache.epoch();

    const auto header = little_words<Octet>(input);
    const Octet opening =
        absorb(header, std::bit_cast<Pair>(algorithm_.nonce.read(input)), rule_.padding.first);
    const Pair seed = rule_.is_zano
                          ? std::bit_cast<Pair>(load_integer(bytes_in(opening).first(8), ByteOrder::big))
                          : Pair{opening[0], opening[1]};
    const Octet mix = mix_dag(cache, progpow_program(rule_, height), seed);
    const Octet hash = rule_.is_zano ? absorb(header, seed, mix) : absorb(opening, mix, rule_.padding.last);
    return {std::bit_cast<Hash>(hash), std::bit_cast<Hash>(mix)};
  }

 private:
  Octet mix_dag(const LightCache& cache, const std::vector<Instruction>& program, Pair seed) const {
    Lanes lanes{};
    for (Word lane = 0; lane < lanes.size(); ++lane) {
      Kiss99 random(seed[0], seed[1], lane, lane);
      for (Word& word : lanes[lane]) word = random.draw();
    }
    for (Word round = 0; round < rule_.rounds; ++round) run_round(cache, program, round, lanes);

    Octet mix{};
    mix.fill(fnv_basis);
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      const auto used = std::span(lanes[lane]).first(rule_.registers);
      mix[lane % 8] = fnv1a(mix[lane % 8], std::accumulate(used.begin(), used.end(), fnv_basis, fnv1a));
    }
    return mix;
  }

  void run_round(const LightCache& cache, const std::vector<Instruction>& program, Word round,
                 Lanes& lanes) const {
    const std::vector<Node> page =
        cache.dag_nodes(lanes[round % 16][0] % (cache.epoch().dag_nodes / 4) * 4, 4);
    const auto word = [](const std::vector<Node>& nodes, Word index) {
      return nodes[index / 16][index % 16];
    };
    for (Word lane = 0; lane < lanes.size(); ++lane) {
      auto& r = lanes[lane];
      for (const Instruction& it : program) {
        const Word value = it.kind == Instruction::Kind::math ? math(it.operation, r[it.a], r[it.b])
                           : it.kind == Instruction::Kind::look_up
                               ? word(dag_start_, r[it.a] % 4096)
                               : word(page, (lane ^ round) % 16 * 4 + it.a);
        r[it.target] = merge(r[it.target], value, it);
      }
    }
  }

  const Algorithm& algorithm_;
  const ProgPowRule& rule_;
  Epoch dag_start_epoch_;
  std::vector<Node> dag_start_;  // The DAG's first 16 KiB.
};

}  // namespace

std::uint32_t Kiss99::draw() {
  z_ = 36969 * (z_ & 0xffff) + (z_ >> 16);
  w_ = 18000 * (w_ & 0xffff) + (w_ >> 16);
  s_ ^= s_ << 17;
  s_ ^= s_ >> 13;
  s_ ^= s_ << 5;
  t_ = 69069 * t_ + 1234567;
  return (((z_ << 16) + w_) ^ t_) + s_;
}

std::vector<Instruction> progpow_program(const ProgPowRule& rule, std::uint64_t height) {
  using enum Instruction::Kind;
  const std::uint64_t period = height / rule.period;
  const auto low = static_cast<std::uint32_t>(period), high = static_cast<std::uint32_t>(period >> 32);
  Kiss99 random(low, high, low, high);
  const std::uint32_t registers = rule.registers;
  std::vector<std::uint32_t> targets(registers);
  std::iota(targets.begin(), targets.end(), 0);
  auto sources = targets;
  for (std::uint32_t i = registers - 1; i > 0; --i) {
    std::swap(targets[i], targets[random.draw() % (i + 1)]);
    std::swap(sources[i], sources[random.draw() % (i + 1)]);
  }

  std::vector<Instruction> program;
  std::size_t used = 0;
  const auto next_target = [&] { return targets[used++ % registers]; };
  for (std::uint32_t i = 0; i < std::max(rule.look_ups, rule.maths); ++i) {
    if (i < rule.look_ups)
      program.push_back({.kind = look_up, .a = sources[i], .target = next_target(), .merge = random.draw()});
    if (i >= rule.maths) continue;
    const std::uint32_t pair = random.draw() % (registers * (registers - 1));
    const std::uint32_t a = pair % registers, b = pair / registers;
    const std::uint32_t operation = (random.draw() % 11 + rule.operation_shift) % 11;
    program.push_back({math, a, b >= a ? b + 1 : b, operation, next_target(), random.draw()});
  }
  for (std::uint32_t word = 0; word < 4; ++word)
    program.push_back(
        {.kind = load, .a = word, .target = word == 0 ? 0 : next_target(), .merge = random.draw()});
  return program;
}

std::unique_ptr<Hasher> make_progpow_hasher(const Algorithm& algorithm) {
  return std::make_unique<ProgPowHasher>(algorithm);
}

}  // namespace sluice::ethash
