// The first element of a hash, quickly, and wrong about once in 700,000. Each power also adds the constant
// that the next round needs, which the host has carried back through the linear layer between them:
// FULL_ADDENDS and PARTIAL_ADDENDS.

#ifdef NVIDIA_PTX
#include "quantus/loose_ptx.cl"
#else
#include "quantus/loose.cl"
#endif
#include "quantus/layers.cl"

INLINE ulong seventh_power_plus(ulong x, ulong addend) {
  return multiply_add(square(multiply_add(square(x), x, 0)), x, addend);
}

// For the nonce that lies `distance` along the line.
INLINE ulong sieve(const NonceLine* line, uint distance) {
  ulong state[12];
#pragma unroll
  for (uint i = 0; i < 12; ++i) state[i] = line->steady[i];
  state[0] = seventh_power_plus(line->rising + 35ul * distance, state[0]);
  state[4] = seventh_power_plus(line->falling - 35ul * distance, state[4]);
  outer(state);

  // The other full rounds of two permutations.
#pragma unroll 1
  for (uint round = 1;; ++round) {
#pragma unroll
    for (uint i = 0; i < 12; ++i) state[i] = seventh_power_plus(state[i], FULL_ADDENDS[12 * round + i]);
    if (round == 15) break;
    outer(state);
    if (round == 7) outer(state);
    if (round % 8 != 3) continue;
#ifdef NVIDIA_PTX
#pragma unroll 2
#else
#pragma unroll 1
#endif
    for (uint partial = 0; partial < 22; ++partial) {
      state[0] = seventh_power_plus(state[0], PARTIAL_ADDENDS[partial]);
      inner(state);
    }
  }
  outer(state);
  return state[0];
}
