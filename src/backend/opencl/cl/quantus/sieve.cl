// The first element of a hash, quickly, and wrong about once in 700,000. Each power also adds the constant
// that the next round needs, which the host has carried back through the linear layer between them:
// FULL_ADDENDS and PARTIAL_ADDENDS.

#ifdef NVIDIA_PTX
#include "quantus/loose_ptx.cl"
#else
#include "quantus/loose.cl"
#endif
#include "quantus/layers.cl"

// Outside the loop, the last layer computes only one element. But a loop that ends halfway spills on a Mali.
#if defined(NVIDIA_PTX) || defined(AMD_GCN)
#define LAST_LAYER_APART true
#else
#define LAST_LAYER_APART false
#endif

INLINE ulong seventh_power_plus(ulong x, ulong addend) {
  return multiply_add(square(multiply_add(square(x), x, 0)), x, addend);
}

// For the nonce that lies `distance` along the line.
INLINE ulong sieve(const NonceLine* line, uint distance) {
  ulong state[12];
  UNROLLED_FOR(i, 0, 12, 1, state[i] = line->steady[i]);
  state[0] = seventh_power_plus(line->rising + 35ul * distance, state[0]);
  state[4] = seventh_power_plus(line->falling - 35ul * distance, state[4]);
  outer(state);

  // The other full rounds of two permutations.
#pragma unroll 1
  for (uint round = 1; LAST_LAYER_APART || round < 16; ++round) {
    UNROLLED_FOR(i, 0, 12, 1, state[i] = seventh_power_plus(state[i], FULL_ADDENDS[12 * round + i]));
    if (LAST_LAYER_APART && round == 15) break;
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
  if (LAST_LAYER_APART) outer(state);
  return state[0];
}
