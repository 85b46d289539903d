#include "backend/opencl/families/quantus_tables.h"

#include <algorithm>
#include <span>

namespace sluice::opencl {
namespace {

using quantus::Element;

constexpr std::size_t last_full_before_partial = quantus::full_rounds / 2 - 1;
constexpr std::size_t rounds_in_matrices = 20;

// Partial rounds add a constant to element 0 alone. So those of the full round after them are carried
// backwards, through one inner layer after another, to the full round before.
void place_constants(QuantusTables& tables) {
  std::copy(quantus::full_constants.begin() + 1, quantus::full_constants.end(), tables.after_full.begin());
  tables.after_full[quantus::full_rounds - 1] = {1, 1};  // The padding, between the two permutations.
  tables.after_full.back() = quantus::full_constants.front();

  quantus::State inverses;  // Nothing passes back through element 0's power, so its entry stays zero.
  Element weight = 1;
  for (std::size_t i = 1; i < quantus::width; ++i) weight += inverses[i] = quantus::diagonal[i].inverse();

  quantus::State& owed = tables.after_full[last_full_before_partial];
  for (std::size_t round = quantus::partial_rounds; round-- > 0;) {
    Element total;
    for (std::size_t i = 1; i < quantus::width; ++i) total += owed[i] * inverses[i];
    total = total * weight.inverse();
    tables.after_partial[round] = owed[0] - total;
    for (std::size_t i = 1; i < quantus::width; ++i) owed[i] = (owed[i] - total) * inverses[i];
    owed[0] = quantus::partial_constants[round];
  }
}

// The terms are the 12 powers of the last full round and then the 20 of the partial rounds. The sums are what
// enters those 20, and then the state after them.
using Terms = std::array<Element, quantus::width + rounds_in_matrices>;

// What one term, or with none the constants, brings to each sum.
Terms trace(const Terms& terms, const quantus::State& after_outer, std::span<const Element> after_inner) {
  quantus::State state;
  std::copy_n(terms.begin(), state.size(), state.begin());
  state = quantus::outer(state);
  for (std::size_t i = 0; i < state.size(); ++i) state[i] += after_outer[i];
  Terms sums;
  for (std::size_t round = 0; round < rounds_in_matrices; ++round) {
    sums[round] = state[0];
    state[0] = terms[quantus::width + round];
    state = quantus::inner(state);
    state[0] += after_inner[round];
  }
  std::ranges::copy(state, sums.begin() + rounds_in_matrices);
  return sums;
}

std::uint32_t byte_of(Element element, std::size_t place) {
  return static_cast<std::uint8_t>(element.value() >> 8 * place);
}

// A word of the matrix B that gives this pair of bytes of four sums. Column 2s + b is byte b of the pair in
// sum s, and row 8t + b is byte b of term t.
std::uint32_t factor_word(std::span<const Terms> four_terms, std::size_t first_sum, std::size_t pair,
                          std::size_t column, std::size_t first_row) {
  std::uint32_t word = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    const std::size_t row = first_row + i;
    const Element factor = four_terms[row / 8][first_sum + column / 2] * (std::uint64_t{1} << row % 8 * 8);
    word |= byte_of(factor, 2 * pair + column % 2) << 8 * i;
  }
  return word;
}

void make_matrices(QuantusTables& tables) {
  std::array<Terms, std::tuple_size_v<Terms>> factors;  // By term, then by sum.
  for (std::size_t term = 0; term < factors.size(); ++term) {
    Terms alone;
    alone[term] = 1;
    factors[term] = trace(alone, {}, Terms{});
  }
  std::copy_n(factors[quantus::width].begin() + 1, tables.echoes.size(), tables.echoes.begin());
  const Terms constants = trace({}, tables.after_full[last_full_before_partial], tables.after_partial);

  for (std::size_t sum = 0; sum < constants.size(); sum += 4) {
    for (std::size_t i = 0; i < 64; ++i) {
      const std::size_t pair = i / 16;
      tables.matrices.push_back(byte_of(constants[sum + i / 4 % 4], 2 * pair + i % 2));
    }
    for (std::size_t term = 0; term < std::min(quantus::width + sum, factors.size()); term += 4) {
      // A work-item loads its words for two pairs at once.
      for (std::size_t i = 0; i < 256; ++i) {
        const std::size_t lane = i / 4 % 32, pair = i / 128 * 2 + i / 2 % 2;
        tables.matrices.push_back(
            factor_word(std::span(factors).subspan(term, 4), sum, pair, lane / 4, lane % 4 * 4 + i % 2 * 16));
      }
    }
  }
}

}  // namespace

const QuantusTables& quantus_tables() {
  static const QuantusTables tables = [] {
    QuantusTables made;
    place_constants(made);
    make_matrices(made);
    return made;
  }();
  return tables;
}

}  // namespace sluice::opencl
