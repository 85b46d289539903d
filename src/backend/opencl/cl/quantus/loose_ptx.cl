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

// low + middle * W + high * W^2. Each wrap of the upper word is one W^2 more.
INLINE ulong fold_words(uint2 low, uint middle, uint2 high) {
  const uint2 upper = words(add3(join(low.y, high.x), join(middle, 0), join(high.x, 0)));
  return subtract2(join(low.x, upper.x), join(upper.y, high.x - upper.y), join(high.y, 0));
}

INLINE ulong multiply_add(ulong a, ulong b, ulong addend) {
  const uint2 x = words(a), y = words(b), cross = words(mul_wide(x.x, y.y));
  uint low = words(addend).x, above_low = words(addend).y, middle = cross.x, carried = cross.y, high, top;
  __asm__(
      "mad.lo.cc.u32 %0, %4, %6, %0; madc.hi.cc.u32 %1, %4, %6, %1;"
      "madc.lo.cc.u32 %2, %5, %7, 0; madc.hi.u32 %3, %5, %7, 0;"
      : "+&r"(low), "+&r"(above_low), "=&r"(high), "=r"(top)
      : "r"(x.x), "r"(x.y), "r"(y.x), "r"(y.y));
  __asm__(
      "mad.lo.cc.u32 %0, %3, %4, %0; madc.hi.cc.u32 %1, %3, %4, %1; addc.u32 %2, %2, 0;"
      "add.cc.u32 %1, %1, %5; addc.u32 %2, %2, 0;"
      : "+&r"(middle), "+&r"(carried), "+&r"(top)
      : "r"(x.y), "r"(y.x), "r"(high));
  return fold_words((uint2)(low, above_low), middle, (uint2)(carried, top));
}

INLINE ulong square(ulong a) {
  const uint2 x = words(a);
  const ulong cross = mul_wide(x.x, x.y);
  return fold_words(words(mul_wide(x.x, x.x)), words(cross).x << 1, mad_wide(x.y, x.y, words(cross >> 31)));
}
