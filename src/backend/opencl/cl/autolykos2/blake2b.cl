// BLAKE2b with a digest of 32 bytes.

#define LINE_WORDS 4
#include "blake2b_mix.cl"

#define BLAKE2B_IV                                                                         \
  (ulong8)(0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1, \
           0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179)
#define BLAKE2B_START (BLAKE2B_IV ^ (ulong8)(0x01010020, 0, 0, 0, 0, 0, 0, 0))

INLINE void blake2b_round(Square* s, ulong16 words) {
  mix_lines(s, words.s0246, words.s1357);
  s->b = s->b.yzwx, s->c = s->c.zwxy, s->d = s->d.wxyz;
  mix_lines(s, words.s8ace, words.s9bdf);
  s->b = s->b.wxyz, s->c = s->c.zwxy, s->d = s->d.yzwx;
}

// `bytes` counts the message up to this block's end.
INLINE ulong8 blake2b_compress(ulong8 chain, ulong16 block, uint bytes, bool is_last) {
  Square s = {chain.lo, chain.hi, (BLAKE2B_IV).lo,
              (BLAKE2B_IV).hi ^ (ulong4)(bytes, 0, is_last ? ~0ul : 0, 0)};
  blake2b_round(&s, block.s0123456789abcdef);
  blake2b_round(&s, block.sea489fd61c02b753);
  blake2b_round(&s, block.sb8c052fdae367194);
  blake2b_round(&s, block.s7931dcbe265a40f8);
  blake2b_round(&s, block.s905724afe1bc683d);
  blake2b_round(&s, block.s2c6a0b834d75fe19);
  blake2b_round(&s, block.sc51fed4a0763928b);
  blake2b_round(&s, block.sdb7ec13950f4862a);
  blake2b_round(&s, block.s6fe9b308c2d714a5);
  blake2b_round(&s, block.sa2847615fb9e3cd0);
  blake2b_round(&s, block.s0123456789abcdef);
  blake2b_round(&s, block.sea489fd61c02b753);
  return chain ^ (ulong8)(s.a ^ s.c, s.b ^ s.d);
}

// Of a message that fits one block, padded with zeros.
INLINE ulong4 blake2b(ulong16 block, uint bytes) {
  return blake2b_compress(BLAKE2B_START, block, bytes, true).lo;
}
