// ProgPoW's parameters, and the random program that it runs for each period of blocks.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace sluice::ethash {

// The words that fill up the states of ProgPoW's first and last Keccak.
struct Padding {
  std::array<std::uint32_t, 15> first{};
  std::array<std::uint32_t, 9> last{};

  static constexpr Padding of_letters(std::string_view letters) {
    Padding padding;
    for (std::size_t i = 0; i < padding.first.size(); ++i)
      padding.first[i] = static_cast<unsigned char>(letters[i]);
    for (std::size_t i = 0; i < padding.last.size(); ++i) padding.last[i] = padding.first[i];
    return padding;
  }
};

// The defaults are KawPow's, but for the padding.
struct ProgPowRule {
  static constexpr std::uint32_t max_registers = 32;

  std::uint32_t period = 3;  // Blocks that share a program.
  std::uint32_t registers = max_registers;
  std::uint32_t look_ups = 11;
  std::uint32_t maths = 18;
  std::uint32_t operation_shift = 0;
  std::uint32_t rounds = 64;
  Padding padding;
  // ProgPoW 0.9.2's ends: the seed is read big-endian, and the last Keccak takes the header, it and the mix.
  bool is_zano = false;
};

constexpr std::uint32_t fnv_basis = 0x811c9dc5;

constexpr std::uint32_t fnv1a(std::uint32_t a, std::uint32_t b) {
  return (a ^ b) * 0x01000193;
}

class Kiss99 {
 public:
  Kiss99(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d)
      : z_(fnv1a(fnv_basis, a)), w_(fnv1a(z_, b)), s_(fnv1a(w_, c)), t_(fnv1a(s_, d)) {}

  std::uint32_t draw();

 private:
  std::uint32_t z_, w_, s_, t_;
};

// An instruction gets a value, and merges it into the register `target`.
struct Instruction {
  enum class Kind { look_up, math, load };

  Kind kind = Kind::math;
  std::uint32_t a = 0;  // A register; for a load, one of the lane's four words.
  std::uint32_t b = 0;
  std::uint32_t operation = 0;
  std::uint32_t target = 0;
  std::uint32_t merge = 0;

  std::uint32_t merge_form() const { return merge % 4; }
  int merge_turn() const { return static_cast<int>(1 + (merge >> 16) % 31); }
};

// The loads come last.
std::vector<Instruction> progpow_program(const ProgPowRule& rule, std::uint64_t height);

}  // namespace sluice::ethash
