#include "crypto/ethash/kawpow_program.h"

#include <array>
#include <numeric>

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

std::vector<Instruction> kawpow_program(std::uint64_t period) {
  using enum Instruction::Kind;
  const auto low = static_cast<std::uint32_t>(period), high = static_cast<std::uint32_t>(period >> 32);
  Kiss99 random(low, high, low, high);
  std::array<std::uint32_t, 32> targets{};
  std::iota(targets.begin(), targets.end(), 0);
  auto sources = targets;
  for (std::uint32_t i = 31; i > 0; --i) {
    std::swap(targets[i], targets[random.draw() % (i + 1)]);
    std::swap(sources[i], sources[random.draw() % (i + 1)]);
  }

  std::vector<Instruction> program;
  std::size_t used = 0;
  for (std::uint32_t i = 0; i < 18; ++i) {
    if (i < 11)
      program.push_back(
          {.kind = look_up, .a = sources[i], .target = targets[used++], .merge = random.draw()});
    const std::uint32_t pair = random.draw() % (32 * 31), a = pair % 32, b = pair / 32;
    program.push_back({math, a, b >= a ? b + 1 : b, random.draw() % 11, targets[used++], random.draw()});
  }
  for (std::uint32_t word = 0; word < 4; ++word) {
    program.push_back(
        {.kind = load, .a = word, .target = word == 0 ? 0 : targets[used++], .merge = random.draw()});
  }
  return program;
}

}  // namespace sluice::ethash
