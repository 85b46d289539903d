// The first element of a hash, quickly, and wrong about once in a million. Each linear layer also adds the
// next round's constants, which the host generates: AFTER_FULL and AFTER_PARTIAL.

#include "quantus/loose.cl"
#ifdef MATRIX
#include "quantus/matrix_rounds.cl"
#define FIRST_PARTIAL_ROUND 20
#else
#define FIRST_PARTIAL_ROUND 0
#endif

// The outer layer, but for its constants: element i is mixed[i] + columns[i % 4].
INLINE void mix_fours(const ulong* state, Sum* mixed, Sum* columns) {
#pragma unroll
  for (uint i = 0; i < 12; i += 4) {
    const Sum a = spread(state[i]), b = spread(state[i + 1]), c = spread(state[i + 2]),
              d = spread(state[i + 3]);
    const Sum abc = sum3(a, b, c), all_and_b = sum3(abc, d, b), all_and_d = sum3(abc, d, d);
    mixed[i] = sum3(all_and_b, a, b);
    mixed[i + 1] = sum3(all_and_b, c, c);
    mixed[i + 2] = sum3(all_and_d, c, d);
    mixed[i + 3] = sum3(all_and_d, a, a);
  }
#pragma unroll
  for (uint i = 0; i < 4; ++i) columns[i] = sum3(mixed[i], mixed[i + 4], mixed[i + 8]);
}

// A macro, since the constants are in one address space or another.
#define OUTER(state, constants)                                             \
  {                                                                         \
    Sum mixed[12], columns[4];                                              \
    mix_fours(state, mixed, columns);                                       \
    _Pragma("unroll") for (uint i = 0; i < 12; ++i) state[i] =              \
        fold_short(sum3(mixed[i], columns[i % 4], spread((constants)[i]))); \
  }

INLINE void partial_round(ulong* state, uint round) {
  state[0] = seventh_power(state[0]);
  Sum total = spread(state[11]);
#pragma unroll
  for (uint i = 1; i < 11; i += 2) total = sum3(total, spread(state[i]), spread(state[i + 1]));
  const Sum first_total = sum3(total, spread(state[0]), spread(AFTER_PARTIAL[round]));
  total += spread(state[0]);
#pragma unroll
  for (uint i = 0; i < 12; ++i) state[i] = multiply_add(state[i], DIAGONAL[i], i == 0 ? first_total : total);
}

// For the nonce that lies `distance` along the line.
INLINE ulong sieve(const Line* line, uint distance, local uint* room, const global uint4* matrices) {
  ulong state[12] = {0};
  state[0] = seventh_power(line->rising + 35ul * distance);
  state[4] = seventh_power(line->falling - 35ul * distance);
  OUTER(state, line->steady);

  // The full rounds of two permutations.
#pragma unroll 1
  for (uint round = 1;; ++round) {
#pragma unroll
    for (uint i = 0; i < 12; ++i) state[i] = seventh_power(state[i]);
    if (round == 15) break;
#ifdef MATRIX
    if (round % 8 == 3)
      matrix_rounds(room, matrices, state);
    else
#endif
      OUTER(state, AFTER_FULL + round % 8 * 12);
    if (round % 8 == 3) {
#pragma unroll 1
      for (uint partial = FIRST_PARTIAL_ROUND; partial < 22; ++partial) partial_round(state, partial);
    }
    if (round == 7) OUTER(state, AFTER_FULL + 8 * 12);
  }
  Sum mixed[12], columns[4];
  mix_fours(state, mixed, columns);
  return fold_short(mixed[0] + columns[0]);
}
