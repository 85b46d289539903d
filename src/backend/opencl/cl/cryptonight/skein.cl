// Skein-512-256, with the four mixes of a round as one vector.

constant ulong SKEIN_TURNS[32] = {46, 36, 19, 37, 33, 27, 14, 42, 17, 49, 36, 39, 44, 9,  54, 56,
                                  39, 30, 34, 24, 13, 50, 10, 17, 25, 29, 39, 43, 8,  35, 56, 22};

// Threefish of one block, with the block added.
INLINE ulong8 skein_block(ulong8 key, ulong8 block, ulong position, ulong flags) {
  const ulong4 folded = key.lo ^ key.hi;
  ulong ninth = 0x1bd11bdaa9fc1a22ul ^ folded.x ^ folded.y ^ folded.z ^ folded.w;
  ulong3 tweak = (ulong3)(position, flags, position ^ flags);
  ulong8 x = block;
#pragma unroll 1
  for (uint injection = 0;; ++injection) {
    x += key + (ulong8)(0, 0, 0, 0, 0, tweak.x, tweak.y, injection);
    if (injection == 18) return x ^ block;
#pragma unroll
    for (uint round = 0; round < 4; ++round) {
      x.even += x.odd;
      x.odd = rotate(x.odd, vload4(injection % 2 * 4 + round, SKEIN_TURNS)) ^ x.even;
      x = x.s21476503;
    }
    const ulong oldest = key.s0;
    key = (ulong8)(key.s1234, key.s567, ninth);
    ninth = oldest;
    tweak = tweak.yzx;
  }
}

INLINE ulong4 skein512_256(const global ulong* message) {
  ulong8 chain =
      (ulong8)(0xccd044a12fdb3e13ul, 0xe83590301a79a9ebul, 0x55aea0614f816e6ful, 0x2a2767a4ae9b94dbul,
               0xec06025e74dd7683ul, 0xe7a436cdc4746251ul, 0xc36fbaf9393ad185ul, 0x3eedba1833edfc13ul);
  // Four blocks of the message, and one for the output.
#pragma unroll 1
  for (uint block = 0; block < 5; ++block) {
    const ulong8 words =
        block < 3 ? vload8(block, message) : (ulong8)(block == 3 ? message[24] : 0, 0, 0, 0, 0, 0, 0, 0);
    const ulong flags = block == 0 ? 0x70 : block < 3 ? 0x30 : block == 3 ? 0xb0 : 0xff;
    chain = skein_block(chain, words, block < 4 ? min(64 * (block + 1), 200u) : 8, flags << 56);
  }
  return chain.lo;
}
