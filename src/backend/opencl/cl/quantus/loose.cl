// Fast arithmetic modulo P = 2^64 - 2^32 + 1, for the sieve. A number is any ulong, and carries that come
// less than once in 2^26 operations are left out. With W = 2^32, all of it rests on W^2 = W - 1 and W^3 = -1.
//
// loose_ptx.cl has the same functions for NVIDIA.

// The vector gives AMD's compiler fewer instructions, and makes Intel's spill.
INLINE ulong join(uint low, uint high) {
#ifdef AMD_GCN
  return as_ulong((uint2)(low, high));
#else
  return upsample(high, low);
#endif
}

INLINE uint2 words(ulong both) {
  return as_uint2(both);
}

INLINE ulong add3(ulong a, ulong b, ulong c) {
  return a + b + c;
}

INLINE ulong add_subtract(ulong a, ulong b, ulong c) {
  return a + b - c;
}

INLINE ulong subtract2(ulong a, ulong b, ulong c) {
  return a - b - c;
}

INLINE uint top_bytes(ulong a, ulong b, ulong c, ulong d) {
  return as_uint((uchar4)(a >> 56, b >> 56, c >> 56, d >> 56));
}

INLINE uint weigh_bytes(uint bytes, char4 weights, uint sum) {
  const uchar4 b = as_uchar4(bytes);
  return sum + b.x * weights.x + b.y * weights.y + b.z * weights.z + b.w * weights.w;
}

INLINE uint2 mad_wide(uint a, uint b, uint2 c) {
  return words((ulong)a * b + join(c.x, c.y));
}

// w0 + w1 * W + w2 * W^2. If the upper word wraps, that is one W^2 more.
INLINE ulong fold_words(uint w0, uint w1, uint w2) {
  const uint upper = w1 + w2, wrap = upper < w2;
  return join(w0, upper + wrap) - (w2 + wrap);
}

INLINE ulong multiply_add(ulong a, ulong b, ulong addend) {
  const uint2 x = words(a), y = words(b), low = words((ulong)x.x * y.x + (uint)addend);
  const uint2 cross = words((ulong)x.x * y.y + low.y + (addend >> 32)),
              middle = words((ulong)x.y * y.x + cross.x), high = words((ulong)x.y * y.y + cross.y + middle.y);
  return fold_words(low.x, middle.x, high.x) - high.y;
}

INLINE ulong square(ulong a) {
  const uint2 x = words(a), low = words((ulong)x.x * x.x);
  // Half of all that lies above the lowest word.
  const ulong middle = (ulong)x.x * x.y + (low.y >> 1);
  const uint2 high = words((ulong)x.y * x.y + (middle >> 31));
  return fold_words(low.x, (uint)middle << 1 | (low.y & 1), high.x) - high.y;
}
