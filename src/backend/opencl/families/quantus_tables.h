// The constants of Quantus's sieve, rearranged as cl/quantus/sieve.cl uses them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "crypto/quantus/poseidon.h"

namespace sluice::opencl {

struct QuantusTables {
  // What is added after the linear layer of each full round, and after the one that opens a permutation.
  std::array<quantus::State, quantus::full_rounds + 1> after_full;
  // The same for partial rounds, which add to element 0 alone.
  std::array<quantus::Element, quantus::partial_rounds> after_partial;

  // For cl/quantus/matrix_rounds.cl. Each four sums have their constants as the matrices C, and then, for
  // each four terms, their factors as the matrices B.
  std::vector<std::uint32_t> matrices;
  std::array<quantus::Element, 3> echoes;
};

const QuantusTables& quantus_tables();

}  // namespace sluice::opencl
