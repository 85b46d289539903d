// The short program that cn/r runs in each iteration. It depends only on the block height.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace sluice::cryptonight {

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
