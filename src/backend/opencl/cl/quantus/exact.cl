// Poseidon2 as it is defined, with every number below the prime. The host generates FULL_CONSTANTS,
// PARTIAL_CONSTANTS and DIAGONAL.

#define PRIME 0xffffffff00000001ul

INLINE ulong exact_difference(ulong a, ulong b) {
  return a - b + (a < b ? PRIME : 0);
}

INLINE ulong exact_sum(ulong a, ulong b) {
  return exact_difference(a, PRIME - b);
}

// Modulo the prime, 2^64 is 2^32 - 1, and 2^96 is -1.
INLINE ulong exact_product(ulong a, ulong b) {
  const uint2 high = as_uint2(mul_hi(a, b));
  return exact_difference(exact_sum(exact_difference(a * b, PRIME), high.x * 0xfffffffful), high.y);
}

INLINE ulong exact_seventh_power(ulong x) {
  const ulong cube = exact_product(exact_product(x, x), x);
  return exact_product(exact_product(cube, cube), x);
}

// Drops the first element and appends one. A loop that does so visits all twelve, and they stay in registers.
INLINE void shift_in(ulong* state, ulong last) {
#pragma unroll
  for (uint i = 0; i < 11; ++i) state[i] = state[i + 1];
  state[11] = last;
}

INLINE void exact_outer(ulong* state) {
  ulong columns[4] = {0, 0, 0, 0};
#pragma unroll 1
  for (uint group = 0; group < 3; ++group) {
    const ulong in[4] = {state[0], state[1], state[2], state[3]};
    const ulong all = exact_sum(exact_sum(in[0], in[1]), exact_sum(in[2], in[3]));
#pragma unroll
    for (uint i = 0; i < 4; ++i) {
      shift_in(state, exact_sum(exact_sum(all, in[i]), exact_sum(in[(i + 1) % 4], in[(i + 1) % 4])));
      columns[i] = exact_sum(columns[i], state[11]);
    }
  }
#pragma unroll
  for (uint i = 0; i < 12; ++i) state[i] = exact_sum(state[i], columns[i % 4]);
}

INLINE void exact_partial_rounds(ulong* state) {
#pragma unroll 1
  for (uint round = 0; round < 22; ++round) {
    ulong total = state[0] = exact_seventh_power(exact_sum(state[0], PARTIAL_CONSTANTS[round]));
#pragma unroll
    for (uint i = 1; i < 12; ++i) total = exact_sum(total, state[i]);
#pragma unroll 1
    for (uint i = 0; i < 12; ++i) shift_in(state, exact_sum(exact_product(state[0], DIAGONAL[i]), total));
  }
}

INLINE void exact_permute(ulong* state) {
#pragma unroll 1
  for (uint round = 0;; ++round) {
    exact_outer(state);
    if (round == 8) return;
    if (round == 4) exact_partial_rounds(state);
#pragma unroll 1
    for (uint i = 0; i < 12; ++i)
      shift_in(state, exact_seventh_power(exact_sum(state[0], FULL_CONSTANTS[12 * round + i])));
  }
}
