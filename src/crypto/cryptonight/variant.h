// What differs between CryptoNight's variants.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "crypto/algorithm.h"

namespace sluice::cryptonight {

// Which main loop a variant has.
enum class Base { v0, v1, v2, r, gpu };

// Changes to a base, as bits.
enum Tweak : unsigned { fold = 1, reverse = 2, ccx = 4, heavy = 8, tube = 16, xhv = 32 };

// Algorithm::parameters of this family.
struct Variant {
  std::uint32_t memory = 0;
  std::uint32_t iterations = 0;
  Base base = Base::v0;
  unsigned tweaks = 0;
  std::uint32_t reach = memory;  // The bytes that the main loop visits.

  bool has(Tweak tweak) const { return (tweaks & tweak) != 0; }
  std::uint32_t cells() const { return memory / 16; }

  // Whether the scratchpad is absorbed twice, with its cells mixed.
  bool absorbs_heavily() const { return has(heavy) || base == Base::gpu; }
};

constexpr std::size_t max_input = 407;  // Three blocks of Keccak.

std::vector<Algorithm> algorithms();

// The short program that cn/r runs in each iteration. It depends only on the block height.
enum class Operation : std::uint8_t { multiply, add, subtract, rotate_right, rotate_left, exclusive_or };

struct Instruction {
  Operation operation = Operation::multiply;
  std::uint8_t target = 0;  // Register 0 to 3.
  std::uint8_t source = 0;  // Register 0 to 8.
  std::uint32_t constant = 0;
};

using RandomMath = std::vector<Instruction>;
using Registers = std::array<std::uint32_t, 9>;

RandomMath random_math(std::uint64_t height);
void execute(const RandomMath& program, Registers& registers);

}  // namespace sluice::cryptonight
