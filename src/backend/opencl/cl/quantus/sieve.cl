// The first element of a hash, quickly, and wrong about once in 700,000. Each linear layer also adds the
// next round's constants, which the host generates: AFTER_FULL and AFTER_PARTIAL.

// A factor that the compiler knows. A number's upper word is multiplied by factor * 2^32, which leaves a word
// less to fold. And many factors are too small for one half of the product, or both, ever to carry.
typedef struct {
  uint2 plain, times_w;
  bool low_may_carry, high_may_carry;
} Factor;

INLINE Factor factor_of(ulong number) {
  const uint2 plain = as_uint2(number), times_w = as_uint2(exact_sum(number << 32, plain.y * 0xfffffffful));
  const Factor factor = {plain, times_w, (ulong)plain.x + times_w.x > 0xffffff00,
                         (ulong)plain.y + times_w.y > 0xffffff00};
  return factor;
}

#ifdef NVIDIA_PTX
#include "quantus/loose_ptx.cl"
#else
#include "quantus/loose.cl"
#endif

INLINE ulong seventh_power(ulong x) {
  const ulong x2 = square(x);
  return multiply(multiply(x2, x), square(x2));
}

// The sums are made modulo 2^64, and again, roughly, from the top bytes alone. The two together tell how
// often the first have wrapped.
INLINE void outer(ulong* state, const ulong* constants) {
  const char4 rows[4] = {(char4)(2, 3, 1, 1), (char4)(1, 2, 3, 1), (char4)(1, 1, 2, 3), (char4)(3, 1, 1, 2)};
  uint tops[3];
#pragma unroll
  for (uint i = 0; i < 12; i += 4) {
    const ulong a = state[i], b = state[i + 1], c = state[i + 2], d = state[i + 3];
    const ulong abc = add3(a, b, c), all_and_b = add3(abc, d, b), all_and_d = add3(abc, d, d);
    state[i] = add3(all_and_b, a, b);
    state[i + 1] = add3(all_and_b, c, c);
    state[i + 2] = add3(all_and_d, c, d);
    state[i + 3] = add3(all_and_d, a, a);
    tops[i / 4] = top_bytes(a, b, c, d);
  }
#pragma unroll
  for (uint j = 0; j < 4; ++j) {
    const ulong column = add3(state[j], state[j + 4], state[j + 8]);
    uint rough_column = 32;  // More than the lower bytes of 29 terms can bring.
#pragma unroll
    for (uint group = 0; group < 3; ++group) rough_column = weigh_bytes(tops[group], rows[j], rough_column);
#pragma unroll
    for (uint i = j; i < 12; i += 4) {
      const uint2 sum = words(add3(state[i], column, constants[i]));
      uint rough = weigh_bytes(tops[i / 4], rows[j], rough_column);
      rough = weigh_bytes(words(constants[i]).y, (char4)(0, 0, 0, 1), rough);
      rough = weigh_bytes(sum.y, (char4)(0, 0, 0, -1), rough);
      // Its second byte now counts the wraps, and each is worth W - 1.
      state[i] = join(weigh_bytes(rough, (char4)(0, -1, 0, 0), sum.x),
                      weigh_bytes(rough, (char4)(0, 1, 0, 0), sum.y));
    }
  }
}

INLINE void outer_after(ulong* state, uint round) {
  ulong constants[12];
#pragma unroll
  for (uint i = 0; i < 12; ++i) constants[i] = AFTER_FULL[12 * round + i];
  outer(state, constants);
}

// Word by word, which leaves room for the carries.
INLINE ulong2 add_words(ulong2 sum, ulong a, ulong b) {
  const uint2 x = words(a), y = words(b);
  return (ulong2)(add3(sum.x, join(x.x, 0), join(y.x, 0)), add3(sum.y, join(x.y, 0), join(y.y, 0)));
}

INLINE void partial_round(ulong* state, uint round) {
  state[0] = seventh_power(state[0]);
  ulong2 others = convert_ulong2(words(state[11]));
#pragma unroll
  for (uint i = 1; i < 11; i += 2) others = add_words(others, state[i], state[i + 1]);
  const ulong2 total = add_words(others, state[0], 0),
               first_total = add_words(others, state[0], AFTER_PARTIAL[round]);
#pragma unroll
  for (uint i = 0; i < 12; ++i)
    state[i] = multiply_add(state[i], factor_of(DIAGONAL[i]), i == 0 ? first_total : total);
}

// For the nonce that lies `distance` along the line.
INLINE ulong sieve(const Line* line, uint distance) {
  ulong state[12] = {0};
  state[0] = seventh_power(line->rising + 35ul * distance);
  state[4] = seventh_power(line->falling - 35ul * distance);
  outer(state, line->steady);

  // The other full rounds of two permutations.
#pragma unroll 1
  for (uint round = 1;; ++round) {
#pragma unroll
    for (uint i = 0; i < 12; ++i) state[i] = seventh_power(state[i]);
    if (round == 15) break;
    outer_after(state, round % 8);
    if (round == 7) outer_after(state, 8);
    if (round % 8 != 3) continue;
#pragma unroll 1
    for (uint partial = 0; partial < 22; ++partial) partial_round(state, partial);
  }
  const ulong no_constants[12] = {0};
  outer(state, no_constants);
  return state[0];
}
