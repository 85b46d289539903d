// JH-256, bit-sliced. The host generates JH_CONSTANTS and JH_START.

typedef struct {
  ulong2 a, b, c, d;
} Side;

constant ulong JH_SWAP_MASKS[6] = {0x5555555555555555ul, 0x3333333333333333ul, 0x0f0f0f0f0f0f0f0ful,
                                   0x00ff00ff00ff00fful, 0x0000ffff0000fffful, 0x00000000fffffffful};

// The two S-boxes as polynomials. Each bit of `k` chooses one.
INLINE Side jh_substitute(Side side, ulong2 k) {
  const ulong2 a = side.a, b = side.b, c = side.c, d = side.d;
  const ulong2 shared = a ^ d ^ (a & c & ~(b ^ d)) ^ (b & d & ~c);
  const Side out = {~(shared ^ c ^ (k & ~c)), b ^ (c & ~(d ^ (a & ~b))) ^ (k & shared),
                    (a & (d ^ (b | c))) ^ (c & (b | d)) ^ (k & ~((b ^ d) & ~c)),
                    ~(c ^ d ^ (b & c & ~d) ^ (a & ((b & c) ^ (b & d) ^ (c & d))) ^ (k & b & d & ~c))};
  return out;
}

INLINE Side jh_add_double(Side to, Side x) {
  const Side out = {to.a ^ x.b, to.b ^ x.c, to.c ^ x.d ^ x.a, to.d ^ x.a};
  return out;
}

// Exchanges neighbouring groups of 2^power bits.
INLINE ulong2 jh_swap(ulong2 x, uint power) {
  if (power == 6) return x.yx;
  const ulong mask = JH_SWAP_MASKS[power], bits = 1u << power;
  return (x & mask) << bits | (x >> bits & mask);
}

INLINE ulong2 jh_pair(const global ulong* message, uint index) {
  return (ulong2)(padded_word(message, 2 * index, 39, 1600), padded_word(message, 2 * index + 1, 39, 1600));
}

INLINE ulong4 jh256(const global ulong* message) {
  Side even = {vload2(0, JH_START), vload2(2, JH_START), vload2(4, JH_START), vload2(6, JH_START)};
  Side odd = {vload2(1, JH_START), vload2(3, JH_START), vload2(5, JH_START), vload2(7, JH_START)};
#pragma unroll 1
  for (uint pair = 0; pair < 20; pair += 4) {
    even.a ^= jh_pair(message, pair);
    odd.a ^= jh_pair(message, pair + 1);
    even.b ^= jh_pair(message, pair + 2);
    odd.b ^= jh_pair(message, pair + 3);
#pragma unroll 1
    for (uint round = 0; round < 42; ++round) {
      even = jh_substitute(even, vload2(2 * round, JH_CONSTANTS));
      odd = jh_add_double(jh_substitute(odd, vload2(2 * round + 1, JH_CONSTANTS)), even);
      even = jh_add_double(even, odd);
      const uint power = round % 7;
      const Side swapped = {jh_swap(odd.a, power), jh_swap(odd.b, power), jh_swap(odd.c, power),
                            jh_swap(odd.d, power)};
      odd = swapped;
    }
    even.c ^= jh_pair(message, pair);
    odd.c ^= jh_pair(message, pair + 1);
    even.d ^= jh_pair(message, pair + 2);
    odd.d ^= jh_pair(message, pair + 3);
  }
  return (ulong4)(even.d, odd.d);
}
