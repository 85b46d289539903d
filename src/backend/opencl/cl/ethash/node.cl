// What the dataset and Ethash share.

#include "keccak.cl"

// For words and for vectors of them.
#define FNV(a, b) ((a)*0x01000193 ^ (b))

// Keccak-512 of the first `count` words, into the first eight.
INLINE void keccak512(ulong* words, uint count) {
  ulong state[25];
#pragma unroll
  for (uint i = 0; i < 25; ++i) state[i] = i < count ? words[i] : i == count;
  state[8] ^= 1ul << 63;
  keccak(state);
#pragma unroll
  for (uint i = 0; i < 8; ++i) words[i] = state[i];
}
