#include "crypto/quantus/addends.h"

#include <algorithm>
#include <utility>

namespace sluice::quantus {
namespace {

State before_outer(const State& after) {
  const Element quarter = Element(4).inverse(), thirty_fifth = Element(35).inverse();
  State groups, before;
  for (std::size_t i = 0; i < width; ++i)
    groups[i] = after[i] - quarter * (after[i % 4] + after[i % 4 + 4] + after[i % 4 + 8]);
  for (std::size_t i = 0; i < width; ++i) {
    const auto on = [&](std::size_t places) { return groups[i - i % 4 + (i + places) % 4]; };
    before[i] = thirty_fifth * (3 * on(1) + 17 * on(3) - 4 * on(0) - 11 * on(2));
  }
  return before;
}

State before_inner(State state) {
  State inverses;
  Element weighted, weight = 1;
  for (std::size_t i = 0; i < width; ++i) {
    inverses[i] = diagonal[i].inverse();
    weighted += state[i] * inverses[i];
    weight += inverses[i];
  }
  const Element total = weighted * weight.inverse();
  for (std::size_t i = 0; i < width; ++i) state[i] = (state[i] - total) * inverses[i];
  return state;
}

}  // namespace

Addends::Addends() {
  for (std::size_t round = 0; round + 1 < full_rounds; ++round)
    full[round] = before_outer(full_constants[round + 1]);

  // Only element 0 meets a power in the partial rounds, so the rest goes back through all of them.
  State owed = full_constants[full_rounds / 2];
  for (std::size_t round = partial_rounds; round-- > 0;) {
    owed = before_inner(owed);
    partial[round] = std::exchange(owed[0], partial_constants[round]);
  }
  full[full_rounds / 2 - 1] = before_outer(owed);
  std::copy_n(full.begin(), full_rounds - 1, full.begin() + full_rounds);

  // The second permutation opens with a layer of its own, and the padding comes before that.
  owed = before_outer(full_constants.front());
  owed[0] += 1;
  owed[1] += 1;
  full[full_rounds - 1] = before_outer(owed);
}

}  // namespace sluice::quantus
