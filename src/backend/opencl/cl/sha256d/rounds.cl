// SHA-256's rounds, on VECTORS hashes at once. The host generates SHA_CONSTANTS and SHA_START.

#if VECTORS == 1
typedef uint Word;
#elif VECTORS == 2
typedef uint2 Word;
#else
typedef uint4 Word;
#endif

typedef union {
  Word word;
  uint parts[VECTORS];
} Parts;

// Rotations and logic fill NVIDIA's integer unit, while its multiplier idles. So additions go there, as
// x * one + y, with a `one` whose value the compiler does not know.
INLINE Word add(Word x, Word y, uint one) {
#ifdef NVIDIA_PTX
  Parts sum = {x}, other = {y};
#pragma unroll
  for (uint i = 0; i < VECTORS; ++i) {
    __asm__("mad.lo.u32 %0, %0, %1, %2;" : "+r"(sum.parts[i]) : "r"(one), "r"(other.parts[i]));
  }
  return sum.word;
#else
  return x + y;
#endif
}

// A sum of two that the compiler may not merge into one of three, which only the integer unit can do. It
// reads a register less than `add`. Which sums take which form was found by measuring.
INLINE Word add_apart(Word x, Word y, uint one) {
#if defined(NVIDIA_PTX) && VECTORS == 1
  __asm__("add.u32 %0, %0, %1;" : "+r"(x) : "r"(y));
  return x;
#else
  return add(x, y, one);
#endif
}

INLINE Word turn(Word x, uint bits) {
#ifdef NVIDIA_PTX
  return x >> bits | x << (32 - bits);
#else
  return rotate(x, (Word)(32 - bits));
#endif
}

// One instruction on NVIDIA, and so each round's sums leave one rotation for last.
INLINE Word turn_and_add(Word x, uint bits, Word y) {
  return turn(x, bits) + y;
}

INLINE Word majority(Word a, Word b, Word c) {
#if defined(NVIDIA_PTX) && VECTORS == 1
  __asm__("lop3.b32 %0, %0, %1, %2, 0xe8;" : "+r"(a) : "r"(b), "r"(c));
  return a;
#else
  return b ^ ((a ^ b) & (b ^ c));
#endif
}

INLINE Word sigma0(Word x) {
  return turn(x, 7) ^ turn(x, 18) ^ x >> 3;
}

INLINE Word sigma1(Word x) {
  return turn(x, 17) ^ turn(x, 19) ^ x >> 10;
}

// Replaces word n - 16 of the schedule by word n. `varying` has a bit for each word that depends on the
// nonce: the compiler can fold the others only if they are added plainly.
INLINE void extend(Word* w, uint n, ulong varying, uint one) {
  const uint sources[4] = {n - 16, n - 15, n - 7, n - 2};
  const Word terms[4] = {w[n % 16], sigma0(w[(n + 1) % 16]), w[(n + 9) % 16], sigma1(w[(n + 14) % 16])};
  Word sum = 0;
  bool has_terms = false;
#pragma unroll
  for (uint i = 0; i < 4; ++i) {
    if (varying >> sources[i] & 1) continue;
    sum += terms[i];
    has_terms = true;
  }
#pragma unroll
  for (uint i = 0; i < 4; ++i) {
    if (!(varying >> sources[i] & 1)) continue;
    sum = !has_terms ? terms[i] : i % 2 ? add_apart(terms[i], sum, one) : add(terms[i], sum, one);
    has_terms = true;
  }
  w[n % 16] = sum;
}

// Round n. The eight variables stay where they are, and their roles move.
INLINE void mix_round(Word* state, uint n, Word word_and_constant, uint one) {
  const Word a = state[-n % 8], b = state[(1 - n) % 8], c = state[(2 - n) % 8], d = state[(3 - n) % 8];
  const Word e = state[(4 - n) % 8], f = state[(5 - n) % 8], g = state[(6 - n) % 8], h = state[(7 - n) % 8];
  Word t = add(h, word_and_constant, one);
  t = add_apart(g ^ (e & (f ^ g)), t, one);
  t = turn_and_add(e ^ turn(e, 5) ^ turn(e, 19), 6, t);
  state[(3 - n) % 8] = add_apart(d, t, one);
  t = add_apart(majority(a, b, c), t, one);
  state[(7 - n) % 8] = turn_and_add(a ^ turn(a, 11) ^ turn(a, 20), 2, t);
}
