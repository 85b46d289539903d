#pragma once

#include <cstdint>
#include <vector>

namespace sluice::ethash {

constexpr std::uint64_t blocks_in_period = 3;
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

// It gets a value, and merges that into the register `target`.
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
std::vector<Instruction> kawpow_program(std::uint64_t period);

}  // namespace sluice::ethash
