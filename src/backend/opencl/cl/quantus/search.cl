// The search of one Quantus nonce. Options, beside those of common.cl:
//   SIEVE    sifts the nonces first, and hashes exactly only what remains

#include "quantus/exact.cl"

// A part of a batch whose nonces lie on a line, as crypto/quantus/quantus.h explains.
typedef struct {
  ulong midstate[12];
  uint first_block[8];
  ulong rising, falling;  // What enters the first powers of elements 0 and 4, at the first nonce.
  ulong steady[12];       // What enters the first linear layer after a power, but for those two powers.
  uint first_index;
  uint length;
} NonceLine;

#ifdef SIEVE
#include "quantus/sieve.cl"
#endif

INLINE uint16 exact_hash(const NonceLine* line, uint distance) {
  ulong state[12];
#pragma unroll
  for (uint i = 0; i < 12; ++i) state[i] = line->midstate[i];
#pragma unroll
  for (uint i = 0; i < 8; ++i)
    state[i] = exact_sum(state[i], line->first_block[i] + distance * NONCE_STEPS[i]);
  ulong8 hash = 0;
#pragma unroll 1
  for (uint n = 0; n < 3; ++n) {
    exact_permute(state);
    hash = (ulong8)(hash.hi, state[0], state[1], state[2], state[3]);
    if (n == 0) state[0] = exact_sum(state[0], 1), state[1] = exact_sum(state[1], 1);
  }
  return as_uint16(hash);
}

INLINE void search_nonce(global Results* results, const NonceLine* line, Search search, uint distance) {
  const uint index = line->first_index + distance;
#ifdef SIEVE
  // The report goes by the sieve's word, so that a self-test checks that too.
  const ulong top = swap_bytes64(sieve(line, distance));
  if (top > search.target && index != search.probe) return;
  const uint16 hash = exact_hash(line, distance);
#else
  const uint16 hash = exact_hash(line, distance);
  const ulong top = swap_bytes64(as_ulong(hash.s01));
#endif
  report(results, search, index, top, hash.lo, hash.hi);
}
