// The main loops, which walk a filled scratchpad.
#pragma once

#include <span>

#include "crypto/cryptonight/cell.h"
#include "crypto/cryptonight/variant.h"
#include "crypto/keccak.h"

namespace sluice::cryptonight {

struct LoopInputs {
  const Variant& variant;
  const keccak::State& state;
  ByteView input;
  std::uint64_t height;
  std::span<Cell> pad;

  std::size_t cell_at(std::uint64_t address) const { return (address & (variant.reach - 1)) / 16; }
};

// All bases but cn/gpu's.
void run_integer_loop(const LoopInputs& in);
void run_float_loop(const LoopInputs& in);

// The whole part of 2 * sqrt(2^64 + n), less 2^33.
std::uint32_t integer_root(std::uint64_t n);

}  // namespace sluice::cryptonight
