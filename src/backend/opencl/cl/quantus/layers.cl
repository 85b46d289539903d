// The linear layers, in loose arithmetic. Sums are made modulo 2^64, and again, roughly, from the top bytes
// alone. The two together tell how often the first have wrapped.

// The second byte of the result counts the wraps of `sum`. `rough` must not be too small, nor 256 too large.
INLINE uint count_wraps(uint2 sum, uint rough) {
  return weigh_bytes(sum.y, (char4)(0, 0, 0, -1), rough);
}

// Returns the top bytes that the four had before.
INLINE uint mix_four(ulong* four) {
  const ulong a = four[0], b = four[1], c = four[2], d = four[3];
  const ulong abc = add3(a, b, c), all_and_b = add3(abc, d, b), all_and_d = add3(abc, d, d);
  four[0] = add3(all_and_b, a, b);
  four[1] = add3(all_and_b, c, c);
  four[2] = add3(all_and_d, c, d);
  four[3] = add3(all_and_d, a, a);
  return top_bytes(a, b, c, d);
}

INLINE void outer(ulong* state) {
  const char4 rows[4] = {(char4)(2, 3, 1, 1), (char4)(1, 2, 3, 1), (char4)(1, 1, 2, 3), (char4)(3, 1, 1, 2)};
  uint tops[3];
  UNROLLED_FOR(i, 0, 12, 4, tops[i / 4] = mix_four(state + i));
  UNROLLED_FOR(j, 0, 4, 1, {
    const ulong column = add3(state[j], state[j + 4], state[j + 8]);
    uint rough = 32;  // More than the lower bytes of 28 terms can bring.
    UNROLLED_FOR(group, 0, 3, 1, rough = weigh_bytes(tops[group], rows[j], rough));
    UNROLLED_FOR(i, j, 12, 4, {
      const uint2 sum = words(state[i] + column);
      const uint wraps = count_wraps(sum, weigh_bytes(tops[i / 4], rows[j], rough));
      // Each is worth W - 1.
      state[i] = join(weigh_bytes(wraps, (char4)(0, -1, 0, 0), sum.x),
                      weigh_bytes(wraps, (char4)(0, 1, 0, 0), sum.y));
    });
  });
}

// The two words that make a number when they are given these signs.
INLINE uint2 words_with_signs(ulong number, bool low_is_negative, bool high_is_negative) {
  const ulong n = high_is_negative ? PRIME - number : number;
  return low_is_negative == high_is_negative ? as_uint2(n) : (uint2)(-(uint)n, (n + 0xffffffff) >> 32);
}

// a * factor + total.x + total.y * W + total.z * W^2, for a factor that the compiler knows, and a small z.
// The upper word of `a` is multiplied by factor * W, which leaves two sums of products: low + high * W. Where
// one of them could carry, its negative cannot, and is made instead.
INLINE ulong scale_and_add(ulong a, ulong factor, uint3 total) {
  const ulong times_w = exact_sum(factor << 32, (factor >> 32) * 0xffffffff);
  const bool low_is_negative = (uint)factor > ~(uint)times_w, high_is_negative = factor > ~times_w;
  const uint2 x = words(a), first = words_with_signs(factor, low_is_negative, high_is_negative),
              second = words_with_signs(times_w, low_is_negative, high_is_negative);
  // These are not quite the total's negatives. They make up for what the signs cost the fold below.
  const uint2 low_total = low_is_negative ? (uint2)(~total.x, 1) : (uint2)(total.x, 0),
              high_total = high_is_negative ? ~total.yz : total.yz;
  const uint2 low = mad_wide(x.y, second.x, mad_wide(x.x, first.x, low_total)),
              high = mad_wide(x.y, second.y, mad_wide(x.x, first.y, high_total));

  // `count` is how often W^2 is in the sum, with the wraps of the upper word. Each is worth W - 1.
  const bool signs_agree = low_is_negative == high_is_negative;
  const uint2 upper = words(signs_agree ? add3(join(low.y, high.y), join(high.x, 0), join(high.y, 0))
                                        : subtract2(join(low.y, 0), join(high.x, high.y), join(high.y, 0)));
  const uint count = upper.y;
  const ulong kept = join(low.x, signs_agree ? upper.x : low.y),
              taken = join(count, signs_agree ? high.y : high.x);
  return low_is_negative ? subtract2(taken, kept, join(0, count)) : add_subtract(kept, join(0, count), taken);
}

INLINE void inner(ulong* state) {
  ulong sum = state[11];
  UNROLLED_FOR(i, 1, 11, 2, sum = add3(sum, state[i], state[i + 1]));
  const uint2 total = words(sum + state[0]);
  uint rough = 16;
  // Element 0 comes last, since it waits for its power.
  UNROLLED_FOR(i, 1, 13, 1, rough = weigh_bytes(words(state[i % 12]).y, (char4)(0, 0, 0, 1), rough));
  const uint wraps = count_wraps(total, rough) >> 8;
  UNROLLED_FOR(i, 0, 12, 1, state[i] = scale_and_add(state[i], DIAGONAL[i], (uint3)(total, wraps)));
}
