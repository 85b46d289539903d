// Arithmetic modulo the prime MODULUS, which has 20 bits. A number is any int, so sums need no care.

#define MODULUS 1032193
#define MODULUS_INVERSE 0xff04001u  // Modulo 2^32.

// a * b / 2^32, between -MODULUS and MODULUS. So the host multiplies its tables by 2^32.
INLINE int times(int a, int b) {
  const long product = (long)a * b;
  return (int)(product >> 32) - mul_hi((int)((uint)product * MODULUS_INVERSE), MODULUS);
}

// a * b, between -2 * MODULUS and 2 * MODULUS. The division is for the compiler to do.
INLINE int times_constant(int a, uint b) {
  const int small = b > MODULUS / 2 ? b - MODULUS : b;
  const uint quotient = mul_hi(a, (int)(small * (1l << 32) / MODULUS));
  return (uint)a * small - quotient * MODULUS;
}

// For what `times` has given.
INLINE uint least_residue(int x) {
  return x < 0 ? x + MODULUS : x;
}
