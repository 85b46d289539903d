// What the dataset and Ethash share.

#include "keccak.cl"

// For words and for vectors of them.
#define FNV(a, b) ((a)*0x01000193 ^ (b))

INLINE uint fold(uint4 x) {
  return FNV(FNV(FNV(x.x, x.y), x.z), x.w);
}

// The same word of each of four vectors.
INLINE uint4 column_of(const uint4* x, uint word) {
  return (uint4)(word_of(x[0], word), word_of(x[1], word), word_of(x[2], word), word_of(x[3], word));
}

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
