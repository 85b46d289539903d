// BLAKE-256, with the four mixes of a half round as one vector.

constant uint BLAKE_PI[16] = {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0,
                              0x082efa98, 0xec4e6c89, 0x452821e6, 0x38d01377, 0xbe5466cf, 0x34e90c6c,
                              0xc0ac29b7, 0xc97c50dd, 0x3f84d5b5, 0xb5470917};

// For each half round, a hex digit for each word.
constant uint BLAKE_ORDERS[20] = {0x01234567, 0x89abcdef, 0xea489fd6, 0x1c02b753, 0xb8c052fd,
                                  0xae367194, 0x7931dcbe, 0x265a40f8, 0x905724af, 0xe1bc683d,
                                  0x2c6a0b83, 0x4d75fe19, 0xc51fed4a, 0x0763928b, 0xdb7ec139,
                                  0x50f4862a, 0x6fe9b308, 0xc2d714a5, 0xa2847615, 0xfb9e3cd0};

INLINE uint4 blake_words(const uint* m, uint4 p, uint4 q) {
  return (uint4)(m[p.x], m[p.y], m[p.z], m[p.w]) ^
         (uint4)(BLAKE_PI[q.x], BLAKE_PI[q.y], BLAKE_PI[q.z], BLAKE_PI[q.w]);
}

INLINE ulong4 blake256(const global ulong* message) {
  uint8 chain =
      (uint8)(0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19);
  for (uint block = 0; block < 4; ++block) {
    uint m[16];
    for (uint i = 0; i < 8; ++i) {
      vstore2(as_uint2(swap_bytes64(padded_word(message, 8 * block + i, 31, 1600))).yx, i, m);
    }
    if (block == 3) m[13] |= 1;
    const uint bits = min(512 * (block + 1), 1600u);
    uint4 a = chain.lo, b = chain.hi, c = vload4(0, BLAKE_PI),
          d = vload4(1, BLAKE_PI) ^ (uint4)(bits, bits, 0, 0);
    for (uint step = 0; step < 28; ++step) {
      const uint4 pairs = (uint4)BLAKE_ORDERS[step % 20] >> (uint4)(24, 16, 8, 0);
      const uint4 p = pairs >> 4 & 15, q = pairs & 15;
      a += b + blake_words(m, p, q);
      d = rotate(d ^ a, (uint4)16);
      c += d;
      b = rotate(b ^ c, (uint4)20);
      a += b + blake_words(m, q, p);
      d = rotate(d ^ a, (uint4)24);
      c += d;
      b = rotate(b ^ c, (uint4)25);
      b = step % 2 == 0 ? b.yzwx : b.wxyz;
      c = c.zwxy;
      d = step % 2 == 0 ? d.wxyz : d.yzwx;
    }
    chain ^= (uint8)(a ^ c, b ^ d);
  }
  return as_ulong4(rotate(chain & 0x00ff00ff, (uint8)24) | rotate(chain & 0xff00ff00, (uint8)8));
}
