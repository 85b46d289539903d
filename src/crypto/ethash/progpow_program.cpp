#include "crypto/ethash/progpow_program.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace sluice::ethash {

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

}  // namespace sluice::ethash
