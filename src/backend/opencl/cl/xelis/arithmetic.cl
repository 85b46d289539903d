// Exact roots and 128-bit divisions. Single floats give estimates and integers correct them, so a device
// needs neither doubles nor a divider.

typedef struct {
  ulong high, low;
} Wide;

INLINE Wide wide(ulong high, ulong low) {
  const Wide number = {high, low};
  return number;
}

INLINE bool is_below(Wide x, Wide y) {
  return (x.high < y.high) | ((x.high == y.high) & (x.low < y.low));
}

INLINE Wide product(ulong x, ulong y) {
  return wide(mul_hi(x, y), x * y);
}

// The upper half of high:low, shifted to the left by `bits` modulo 64. NVIDIA's own `rotate` has branches.
INLINE ulong shift_pair(ulong high, ulong low, uint bits) {
#ifdef NVIDIA_PTX
  const uint4 all = as_uint4((ulong2)(low, high));
  const uint3 in = bits & 32 ? all.xyz : all.yzw;
  uint lower, upper;
  __asm__("shf.l.wrap.b32 %0, %1, %2, %3;" : "=r"(lower) : "r"(in.x), "r"(in.y), "r"(bits));
  __asm__("shf.l.wrap.b32 %0, %1, %2, %3;" : "=r"(upper) : "r"(in.y), "r"(in.z), "r"(bits));
  return upsample(upper, lower);
#else
  return high << bits | low >> 1 >> ~bits;
#endif
}

// The low halves of both.
typedef struct {
  ulong quotient, remainder;
} Division;

// (2^128 - 1) / d - 2^64, for a `d` whose top bit is set. Newton's steps are those of Moller and Granlund's
// "Improved division by invariant integers". A float gives the first 18 bits, rounded safely down.
INLINE ulong inverse_of(ulong d) {
  const uint first = (uint)(reciprocal((uint)(d >> 32)) * 0x1p52f - 2);
  const ulong second = ((ulong)first << 13) + (first * ((1ul << 60) - first * ((d >> 24) + 1)) >> 47);
  const ulong error = (second >> 1 & -(d & 1)) - second * ((d >> 1) + (d & 1));
  const ulong third = (second << 31) + (mul_hi(second, error) >> 1);
  const Wide check = product(third, d);
  return third - d - check.high - (check.low + d < d);
}

// For a quotient that fits 64 bits.
INLINE Division divide_by_inverse(Wide n, ulong d, ulong inverse) {
  const Wide estimate = product(inverse, n.high);
  const ulong fraction = estimate.low + n.low;
  Division result;
  result.quotient = estimate.high + n.high + (fraction < n.low) + 1;
  result.remainder = n.low - result.quotient * d;
  if (result.remainder > fraction) --result.quotient, result.remainder += d;
  if (result.remainder >= d) ++result.quotient, result.remainder -= d;
  return result;
}

// Long division by the divisor's top 64 bits. A short divisor takes two digits, and a long one takes the
// first, which is hardly ever too large, and by two at most. The divisor is not zero.
INLINE Division divide(Wide n, Wide d) {
  const bool is_long = d.high != 0;
  const Wide leading = wide(is_long ? d.high : d.low, is_long ? d.low : 0);
  const uint shift = clz(leading.high);
  const ulong top = shift_pair(leading.high, leading.low, shift), inverse = inverse_of(top);
  const ulong n_low = shift_pair(n.low, 0, shift);
  Division first =
      divide_by_inverse(wide(shift_pair(0, n.high, shift), shift_pair(n.high, n.low, shift)), top, inverse);
  const Division second = divide_by_inverse(wide(first.remainder, n_low), top, inverse);
  if (is_long & (first.remainder < first.quotient)) {
#pragma unroll
    for (uint turn = 0; turn < 2; ++turn) {
      if (is_below(wide(first.remainder, n_low), product(first.quotient, leading.low << shift)))
        --first.quotient, first.remainder = add_sat(first.remainder, top);
    }
  }
  const ulong quotient = is_long ? first.quotient : second.quotient;
  const Division division = {quotient, n.low - quotient * d.low};
  return division;
}

// Of a number from 1 on, which needs none of the usual care for tiny ones.
INLINE float inverse_root(float x) {
#ifdef NVIDIA_PTX
  __asm__("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return rsqrt(x);
#endif
}

// The square root, rounded down. For the highest inputs the coin's own code overflows, which is now a rule.
INLINE ulong root(ulong n) {
  const float size = fmax((float)n, 1), inverse = inverse_root(size);
  const uint guess = convert_uint_sat_rte(size * inverse);
  const long excess = n - (ulong)guess * guess;
  // It is right, or one too small.
  const uint lower = guess + convert_int_rtn(fma((float)excess, inverse * 0.5f, -0.25f));
  const ulong exact = lower + (n - (ulong)lower * lower > 2ul * lower);
  return exact + (n > 0xfffffffe00000000) + (n >= 0xfffffffffffffc00);
}

INLINE ulong product_modulo(ulong x, ulong y, ulong modulus) {
  return divide(product(x, y), wide(0, modulus)).remainder;
}

INLINE ulong power_modulo(ulong base, ulong exponent, ulong modulus) {
  ulong power = 1;
  for (; exponent != 0; exponent >>= 1) {
    if (exponent & 1) power = product_modulo(power, base, modulus);
    base = product_modulo(base, base, modulus);
  }
  return power;
}
