#pragma once

#include <array>

#include "crypto/quantus/poseidon.h"

namespace sluice::quantus {

// The constants of a hash's last two permutations, each carried back through the linear layers to the powers
// before. There a kernel adds them for nothing, as part of a product.
struct Addends {
  Addends();

  std::array<State, 2 * full_rounds> full;
  std::array<Element, partial_rounds> partial;  // For element 0, the only one with a power.
};

}  // namespace sluice::quantus
