// The Poseidon2 permutation, with Quantus's constants.
#pragma once

#include <array>
#include <cstddef>

#include "crypto/quantus/element.h"

namespace sluice::quantus {

constexpr std::size_t width = 12;
constexpr std::size_t full_rounds = 8;  // The partial rounds come after half of them.
constexpr std::size_t partial_rounds = 22;

using State = std::array<Element, width>;

extern const std::array<State, full_rounds> full_constants;
extern const std::array<Element, partial_rounds> partial_constants;
extern const State diagonal;

// The linear layers that end a full round and a partial one.
State outer(State state);
State inner(State state);

State permute(State state);

}  // namespace sluice::quantus
