// BLAKE3's compression. Its sixteen words are a square of four lines, mixed by columns and by diagonals.

#define BLAKE3_IV \
  (uint8)(0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19)

enum { CHUNK_START = 1, CHUNK_END = 2, PARENT = 4, ROOT = 8 };

INLINE uint16 diagonals_as_columns(uint16 square) {
  return square.s01235674ab89fcde;
}

INLINE uint16 columns_as_diagonals(uint16 square) {
  return square.s01237456ab89defc;
}

INLINE uint16 blake3_mix(uint16 square, uint8 message) {
  uint4 a = square.s0123, b = square.s4567, c = square.s89ab, d = square.scdef;
  a += b + message.even;
  d = rotate(d ^ a, (uint4)(32 - 16));
  c += d;
  b = rotate(b ^ c, (uint4)(32 - 12));
  a += b + message.odd;
  d = rotate(d ^ a, (uint4)(32 - 8));
  c += d;
  b = rotate(b ^ c, (uint4)(32 - 7));
  return (uint16)(a, b, c, d);
}

// The lower half is the next chaining value. The upper half is for digests of 64 bytes.
INLINE uint16 blake3_compress(uint8 chain, uint16 block, uint chunk, uint bytes, uint flags) {
  uint16 square = (uint16)(chain, (BLAKE3_IV).lo, chunk, 0, bytes, flags);
#pragma unroll
  for (uint round = 0; round < 7; ++round) {
    square = blake3_mix(square, block.lo);
    square = columns_as_diagonals(blake3_mix(diagonals_as_columns(square), block.hi));
    block = block.s263a704d1bc59ef8;
  }
  return square ^ (uint16)(square.hi, chain);
}
