// The exact arithmetic of the main loops. Floats only give estimates, which integers correct, so no result
// depends on how well a device divides, or on its having doubles.

#pragma OPENCL FP_CONTRACT OFF

// The 128-bit product, with its upper half first.
INLINE ulong2 product(ulong x, ulong y) {
  return (ulong2)(mul_hi(x, y), x * y);
}

// A difference of under 2^47 that may have wrapped, in units of 2^16.
INLINE float coarse(ulong difference) {
  return (float)(int)(difference >> 16);
}

// The low word of the quotient, and above it the remainder. The divisor has its top bit set.
INLINE ulong divide(ulong n, uint divisor) {
  const float inverse = reciprocal((float)divisor);
  const ulong guess = (ulong)convert_uint((float)(uint)(n >> 32) * inverse * 0x1p30f) << 2;
  const ulong rest = n - guess * divisor;
  const int more = convert_int_rte(coarse(rest) * inverse * 0x1p16f);
  const long remainder = rest - (long)more * divisor;
  const uint too_many = remainder < 0;
  return upsample((uint)remainder + (too_many ? divisor : 0), (uint)guess + more - too_many);
}

// The least n whose root is r, modulo 2^64.
INLINE ulong root_step(uint r) {
  return upsample(r, r % 2) + (ulong)(r / 2) * (r - r / 2);
}

// The whole part of 2 * sqrt(2^64 + n), less 2^33.
INLINE uint integer_root(ulong n) {
  const float x = (float)(uint)(n >> 32) * 0x1p-32f + 1, inverse = rsqrt(x);
  uint r = convert_uint(fmax(x * inverse - 1, 0) * 0x1p33f);
  r += convert_int_rte(coarse(n - root_step(r)) * inverse * 0x1p-16f);
  return r - (uint)((n - root_step(r)) >> 63);
}

#define WORD_SCALE 536870880.0f

INLINE float4 with_bits(float4 x, uint keep, uint set) {
  const uint4 bits = as_uint4(x);
  return as_float4((uint4)(keep_and_set(bits.x, keep, set), keep_and_set(bits.y, keep, set),
                           keep_and_set(bits.z, keep, set), keep_and_set(bits.w, keep, set)));
}

// The same sign and mantissa, with a magnitude from 2 to 4.
INLINE float4 normalized(float4 x) {
  return with_bits(x, 0x807fffff, 0x40000000);
}

// Correctly rounded. EXACT_DIVISION says that the device's own division is.
INLINE float4 quotient(float4 n, float4 d) {
#ifdef EXACT_DIVISION
  return n / d;
#else
  int4 n_exponent, d_exponent;
  const ulong4 top = convert_ulong4(frexp(fabs(n), &n_exponent) * 0x1p50f);
  const ulong4 bottom = convert_ulong4(frexp(fabs(d), &d_exponent) * 0x1p24f);
  const ulong4 whole = top / bottom;
  // At least two bits are rounded off, and the lowest stands for whatever remains.
  const uint4 bits = convert_uint4(whole | min(top - whole * bottom, 1ul));
  const float4 size = ldexp(convert_float4_rte(bits), n_exponent - d_exponent - 26);
  return as_float4(as_uint4(size) | ((as_uint4(n) ^ as_uint4(d)) & 0x80000000));
#endif
}
