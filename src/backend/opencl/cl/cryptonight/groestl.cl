// Groestl-256, with each row of its matrix in one word, so that a shift is a rotation.

INLINE ulong double_bytes(ulong x) {
  return (x & 0x7f7f7f7f7f7f7f7ful) << 1 ^ (x >> 7 & 0x0101010101010101ul) * 0x1b;
}

// Exchanges rows and columns.
INLINE void transpose_bytes(ulong* x) {
#pragma unroll
  for (uint span = 4; span > 0; span /= 2) {
    const ulong mask = ~0ul / ((1ul << 8 * span) + 1);
#pragma unroll
    for (uint i = 0; i < 8; ++i) {
      if (i & span) continue;
      const ulong change = (x[i] >> 8 * span ^ x[i + span]) & mask;
      x[i] ^= change << 8 * span;
      x[i + span] ^= change;
    }
  }
}

// Adds P(x) or Q(x) to the chain.
INLINE void add_permuted(Table table, ulong* chain, ulong* x, bool is_q) {
#pragma unroll 1
  for (uint round = 0; round < 10; ++round) {
    x[is_q ? 7 : 0] ^= 0x7060504030201000ul + round * 0x0101010101010101ul;
    ulong y[8];
#pragma unroll
    for (uint row = 0; row < 8; ++row) {
      const uint shift = is_q ? (2 * row + (row < 4)) % 8 : row;
      const uint2 halves = as_uint2(rotate64(is_q ? ~x[row] : x[row], (64 - 8 * shift) % 64));
      y[row] = upsample(substitute(table, halves.y), substitute(table, halves.x));
    }
#pragma unroll
    for (uint row = 0; row < 8; ++row) {
      const ulong shared = y[(row + 4) % 8] ^ y[(row + 6) % 8] ^ y[(row + 7) % 8];
      const ulong twos = y[row] ^ y[(row + 1) % 8] ^ y[(row + 2) % 8] ^ y[(row + 5) % 8] ^ y[(row + 7) % 8];
      x[row] = shared ^ y[(row + 2) % 8] ^ y[(row + 5) % 8] ^
               double_bytes(twos ^ double_bytes(shared ^ y[(row + 3) % 8]));
    }
  }
#pragma unroll
  for (uint row = 0; row < 8; ++row) chain[row] ^= x[row];
}

INLINE ulong4 groestl256(Table table, const global ulong* message) {
  ulong chain[8] = {0, 0, 0, 0, 0, 0, 1ul << 56, 0};
  // The output step is one more block, of zeros and without Q.
#pragma unroll 1
  for (uint block = 0; block < 5; ++block) {
    ulong m[8], sum[8];
#pragma unroll
    for (uint i = 0; i < 8; ++i) m[i] = padded_word(message, 8 * block + i, 31, 4);
    transpose_bytes(m);
#pragma unroll
    for (uint i = 0; i < 8; ++i) sum[i] = chain[i] ^ m[i];
    add_permuted(table, chain, sum, false);
    if (block < 4) add_permuted(table, chain, m, true);
  }
  transpose_bytes(chain);
  return (ulong4)(chain[4], chain[5], chain[6], chain[7]);
}
