// Fast arithmetic modulo P = 2^64 - 2^32 + 1, for the sieve. A number is any ulong, and carries that come
// less than once in 2^26 operations are left out. With W = 2^32, all of it rests on W^2 = W - 1 and W^3 = -1.
//
// loose_ptx.cl has the same functions for NVIDIA.

INLINE ulong join(uint low, uint high) {
  return as_ulong((uint2)(low, high));
}

INLINE uint2 words(ulong both) {
  return as_uint2(both);
}

INLINE ulong add3(ulong a, ulong b, ulong c) {
  return a + b + c;
}

INLINE uint top_bytes(ulong a, ulong b, ulong c, ulong d) {
  return as_uint((uchar4)(a >> 56, b >> 56, c >> 56, d >> 56));
}

INLINE uint weigh_bytes(uint bytes, char4 weights, uint sum) {
  const uchar4 b = as_uchar4(bytes);
  return sum + b.x * weights.x + b.y * weights.y + b.z * weights.z + b.w * weights.w;
}

INLINE ulong mad_wide(uint a, uint b, ulong c) {
  return (ulong)a * b + c;
}

// w0 + w1 * W + w2 * W^2. If the upper word wraps, that is one W^2 more.
INLINE ulong fold(uint w0, uint w1, uint w2) {
  const uint upper = w1 + w2, wrap = upper < w2;
  return join(w0, upper + wrap) - (w2 + wrap);
}

INLINE ulong multiply(ulong a, ulong b) {
  const uint2 x = words(a), y = words(b), low = words(mad_wide(x.x, y.x, 0));
  const uint2 cross = words(mad_wide(x.x, y.y, low.y)), middle = words(mad_wide(x.y, y.x, cross.x));
  const uint2 high = words(mad_wide(x.y, y.y, cross.y) + middle.y);
  return fold(low.x, middle.x, high.x) - high.y;
}

INLINE ulong square(ulong a) {
  const uint2 x = words(a), low = words(mad_wide(x.x, x.x, 0));
  // Half of all that lies above the lowest word.
  const ulong middle = mad_wide(x.x, x.y, low.y >> 1);
  const uint2 high = words(mad_wide(x.y, x.y, middle >> 31));
  return fold(low.x, (uint)middle << 1 | (low.y & 1), high.x) - high.y;
}

// a * factor + sum.x + sum.y * W, for a sum of a few words each.
INLINE ulong multiply_add(ulong a, Factor factor, ulong2 sum) {
  const uint2 x = words(a);
  const ulong first_low = mad_wide(x.x, factor.plain.x, sum.x),
              low = mad_wide(x.y, factor.times_w.x, first_low);
  const ulong first_high = mad_wide(x.x, factor.plain.y, sum.y),
              high = mad_wide(x.y, factor.times_w.y, first_high);
  const uint2 upper = words(high + join(words(low).y, factor.low_may_carry && low < first_low));
  return fold((uint)low - (factor.high_may_carry && high < first_high), upper.x, upper.y);
}
