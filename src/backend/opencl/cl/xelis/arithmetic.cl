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

INLINE Wide minus(Wide x, Wide y) {
  return wide(x.high - y.high - (x.low < y.low), x.low - y.low);
}

// Modulo 2^128.
INLINE Wide times(Wide x, Wide y) {
  return wide(mul_hi(x.low, y.low) + x.high * y.low + x.low * y.high, x.low * y.low);
}

// In units of 2^64, since a float ends just short of 2^128.
INLINE float roughly(Wide x) {
  return (float)x.high + (float)x.low * 0x1p-64f;
}

// The low halves of both.
typedef struct {
  ulong quotient, remainder;
} Division;

// Long division, with digits of about 20 bits. The margin outweighs all the rounding of the floats, so no
// digit is too large. The divisor is not zero.
INLINE Division divide(Wide rest, Wide divisor) {
  const float inverse = reciprocal(roughly(divisor)) * (1 - 0x1p-20f);
  ulong quotient = 0;
  while (!is_below(rest, divisor)) {
    const float estimate = fmax(roughly(rest) * inverse, 1), high = trunc(estimate * 0x1p-64f);
    const Wide digit = wide((ulong)high, (ulong)(estimate - high * 0x1p64f));
    rest = minus(rest, times(digit, divisor));
    quotient += digit.low;
  }
  const Division division = {quotient, rest.low};
  return division;
}

// The square root, rounded down. For the highest inputs the coin's own code overflows, which is now a rule.
INLINE ulong root(ulong n) {
  const float size = fmax((float)n, 1), inverse = rsqrt(size);
  const uint guess = convert_uint_sat_rte(size * inverse);
  const long excess = n - (ulong)guess * guess;
  const uint nearest = convert_uint_sat((long)guess + convert_int_rte((float)excess * inverse * 0.5f));
  const ulong exact = nearest - ((ulong)nearest * nearest > n);
  return exact + (n > 0xfffffffe00000000) + (n >= 0xfffffffffffffc00);
}

INLINE ulong product_modulo(ulong x, ulong y, ulong modulus) {
  return divide(times(wide(0, x), wide(0, y)), wide(0, modulus)).remainder;
}

INLINE ulong power_modulo(ulong base, ulong exponent, ulong modulus) {
  ulong power = 1;
  for (; exponent != 0; exponent >>= 1) {
    if (exponent & 1) power = product_modulo(power, base, modulus);
    base = product_modulo(base, base, modulus);
  }
  return power;
}
