// loose.cl for NVIDIA, whose adder takes three terms and two carries at once. The assembly also keeps the
// compiler from regrouping the terms into more instructions.

INLINE ulong join(uint low, uint high) {
  ulong both;
  __asm__("mov.b64 %0, {%1, %2};" : "=l"(both) : "r"(low), "r"(high));
  return both;
}

INLINE uint2 words(ulong both) {
  uint low, high;
  __asm__("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "l"(both));
  return (uint2)(low, high);
}

#define THREE_TERMS(name, first, second)                                        \
  INLINE ulong name(ulong a, ulong b, ulong c) {                                \
    __asm__("{.reg .u64 t; " first ".u64 t, %1, %2; " second ".u64 %0, t, %3;}" \
            : "=l"(a)                                                           \
            : "l"(a), "l"(b), "l"(c));                                          \
    return a;                                                                   \
  }
THREE_TERMS(add3, "add", "add")
THREE_TERMS(add_subtract, "add", "sub")
THREE_TERMS(subtract2, "sub", "sub")

INLINE uint top_bytes(ulong a, ulong b, ulong c, ulong d) {
  uint bytes;
  __asm__("{.reg .u32 t; prmt.b32 t, %1, %2, 0x73; prmt.b32 %0, %3, %4, 0x73; prmt.b32 %0, t, %0, 0x5410;}"
          : "=r"(bytes)
          : "r"(words(a).y), "r"(words(b).y), "r"(words(c).y), "r"(words(d).y));
  return bytes;
}

// The multiplier does it, while the adder is busy.
INLINE uint weigh_bytes(uint bytes, char4 weights, uint sum) {
  __asm__("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(bytes), "r"(as_uint(weights)));
  return sum;
}

INLINE ulong mul_wide(uint a, uint b) {
  ulong product;
  __asm__("mul.wide.u32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
  return product;
}

// Unlike mad.wide, it always becomes one instruction.
INLINE uint2 mad_wide(uint a, uint b, uint2 c) {
  uint low = c.x, high = c.y;
  __asm__("mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.u32 %1, %2, %3, %1;"
          : "+&r"(low), "+r"(high)
          : "r"(a), "r"(b));
  return (uint2)(low, high);
}

// The sum of three words, and `count` plus how often it has wrapped.
INLINE uint2 add_counting(uint a, uint b, uint c, uint count) {
  return words(add3(join(a, count), join(b, 0), join(c, 0)));
}

// low + middle * W + high * W^2. Each wrap of the upper word is one W^2 more.
INLINE ulong fold(uint2 low, uint middle, uint2 high) {
  const uint2 upper = add_counting(low.y, middle, high.x, high.x);
  return subtract2(join(low.x, upper.x), join(upper.y, high.x - upper.y), join(high.y, 0));
}

INLINE ulong multiply(ulong a, ulong b) {
  const uint2 x = words(a), y = words(b), cross = words(mul_wide(x.x, y.y)), high = words(mul_wide(x.y, y.y));
  uint middle = cross.x, carried = cross.y, top = high.y;
  __asm__(
      "mad.lo.cc.u32 %0, %3, %4, %0; madc.hi.cc.u32 %1, %3, %4, %1; addc.u32 %2, %2, 0;"
      "add.cc.u32 %1, %1, %5; addc.u32 %2, %2, 0;"
      : "+&r"(middle), "+&r"(carried), "+&r"(top)
      : "r"(x.y), "r"(y.x), "r"(high.x));
  return fold(words(mul_wide(x.x, y.x)), middle, (uint2)(carried, top));
}

INLINE ulong square(ulong a) {
  const uint2 x = words(a);
  const ulong cross = mul_wide(x.x, x.y);
  return fold(words(mul_wide(x.x, x.x)), words(cross).x << 1, mad_wide(x.y, x.y, words(cross >> 31)));
}

// It folds as above, but with no fourth word to take off.
INLINE ulong multiply_add(ulong a, Factor factor, ulong2 sum) {
  const uint2 x = words(a), high = mad_wide(x.x, factor.plain.y, words(sum.y));
  uint2 low = mad_wide(x.x, factor.plain.x, words(sum.x));

  // A carry out of the high half is worth -1, so it adds to the count alone.
  uint middle = high.x, top = high.y, count;
  __asm__("mad.lo.cc.u32 %0, %3, %4, %0; madc.hi.cc.u32 %1, %3, %4, %1; addc.u32 %2, %1, 0;"
          : "+&r"(middle), "+r"(top), "=r"(count)
          : "r"(x.y), "r"(factor.times_w.y));
  if (factor.low_may_carry) {
    uint first = low.x, second = low.y;
    __asm__(
        "mad.lo.cc.u32 %0, %4, %5, %0; madc.hi.cc.u32 %1, %4, %5, %1; addc.u32 %2, %2, 0; addc.u32 %3, %3, 0;"
        : "+&r"(first), "+r"(second), "+r"(top), "+r"(count)
        : "r"(x.y), "r"(factor.times_w.x));
    low = (uint2)(first, second);
  } else {
    low = mad_wide(x.y, factor.times_w.x, low);
  }
  if (!factor.high_may_carry) count = top;

  const uint2 upper = add_counting(low.y, middle, top, count);
  return add_subtract(join(low.x, upper.x), join(0, upper.y), join(upper.y, count));
}
