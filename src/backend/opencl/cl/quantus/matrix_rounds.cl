// The first 20 partial rounds on the matrix units, for 32 hashes at once.
//
// But for one seventh power each, these rounds are linear. So whatever enters a power, and the state at the
// end, is a fixed sum of multiples of the state before and of the powers so far. A multiple of a number is a
// sum of multiples of its bytes, so each sum is a row of bytes times a matrix that the host has made
// (families/quantus_tables.h).
//
// Numbers go in and come out in fours. What four powers owe to each other is left to ordinary products,
// with the host's ECHOES: how much of a power arrives in element 0 after one round, two and three.

#include "matrix.cl"

// Four numbers of each hash: the matrices A of the first 16 hashes and of the others.
typedef struct {
  uint4 a[2];
} Four;

INLINE Four share_four(local uint* room, const ulong* numbers) {
  const uint lane = get_local_id(0) % 32;
  ((local ulong2*)room)[lane] = (ulong2)(numbers[0], numbers[1]);
  ((local ulong2*)room)[32 + lane] = (ulong2)(numbers[2], numbers[3]);
  matrix_sync();
  const local uint* own = room + lane;
  const Four four = {
      {(uint4)(own[0], own[32], own[128], own[160]), (uint4)(own[64], own[96], own[192], own[224])}};
  matrix_sync();
  return four;
}

// From the sums for each of a number's eight bytes, which stay below 2^24.
INLINE ulong join_bytes(uint8 sums) {
  const uint4 pairs = sums.even + (sums.odd << 8);
  const uint2 high = words(join(pairs.z, 0) + (join(pairs.w, 0) << 16));
  return fold(join(pairs.x, 0) + (join(pairs.y, 0) << 16), high.x, join(high.y, 0));
}

// Four sums over the first `count` fours. Moves `table` past what it has used.
INLINE void weigh(local uint* room, const global uint4** table, const Four* fours, uint count, ulong* out) {
  const uint lane = get_local_id(0) % 32;
  uint4 sums[2][4];  // By half of the hashes, and by pair of bytes.
#pragma unroll
  for (uint pair = 0; pair < 4; ++pair) sums[0][pair] = sums[1][pair] = (*table)[4 * pair + lane % 4];
  *table += 16;
  MATRIX_UNROLL
  for (uint i = 0; i < 8 * count; ++i) {
    const uint n = i / 8, pair = i / 2 % 4, h = i % 2;
    const uint4 b = (*table)[64 * n + pair / 2 * 32 + lane];
    sums[h][pair] = matrix_multiply_add(room, fours[n].a[h], pair % 2 ? b.hi : b.lo, sums[h][pair]);
  }
  *table += 64 * count;

  // A work-item now has one of the four numbers, of four hashes.
#pragma unroll
  for (uint h = 0; h < 2; ++h) {
    const uint4* s = sums[h];
    ((local ulong*)room)[64 * h + lane] = join_bytes((uint8)(s[0].lo, s[1].lo, s[2].lo, s[3].lo));
    ((local ulong*)room)[64 * h + 32 + lane] = join_bytes((uint8)(s[0].hi, s[1].hi, s[2].hi, s[3].hi));
  }
  matrix_sync();
  const ulong4 own = ((local ulong4*)room)[lane];
  matrix_sync();
  out[0] = own.x, out[1] = own.y, out[2] = own.z, out[3] = own.w;
}

// In place. The second echo is a small number.
INLINE void four_powers(ulong* x) {
  x[0] = seventh_power(x[0]);
  x[1] = seventh_power(multiply_add(x[0], ECHOES[0], spread(x[1])));
  x[2] = seventh_power(multiply_add(x[1], ECHOES[0], add_multiple(spread(x[2]), x[0], ECHOES[1])));
  x[3] = multiply_add(x[0], ECHOES[2], spread(x[3]));
  x[3] = seventh_power(multiply_add(x[2], ECHOES[0], add_multiple(spread(x[3]), x[1], ECHOES[1])));
}

// It also does the linear layer of the full round before.
INLINE void matrix_rounds(local uint* room, const global uint4* table, ulong* state) {
  Four fours[8];
  MATRIX_UNROLL
  for (uint n = 0; n < 3; ++n) fours[n] = share_four(room, state + 4 * n);
  MATRIX_UNROLL
  for (uint n = 3; n < 8; ++n) {
    ulong x[4];
    weigh(room, &table, fours, n, x);
    four_powers(x);
    fours[n] = share_four(room, x);
  }
  MATRIX_UNROLL
  for (uint n = 0; n < 3; ++n) weigh(room, &table, fours, 8, state + 4 * n);
}
