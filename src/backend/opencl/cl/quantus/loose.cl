// Fast arithmetic modulo P = 2^64 - 2^32 + 1, for the sieve. A number is any ulong, and carries that come
// less than once in 2^26 operations are left out.
//
// With W = 2^32, all of it rests on W^2 = W - 1 and W^3 = -1, modulo P.

// x + y * W. Numbers are added word by word in this form, where there is room for the carries.
typedef ulong2 Sum;

#ifdef NVIDIA_PTX

// NVIDIA adds three ulongs in two instructions. Assembly keeps the compiler from regrouping the terms.
INLINE ulong add3(ulong a, ulong b, ulong c) {
  __asm__("{.reg .u64 t; add.u64 t, %1, %2; add.u64 %0, t, %3;}" : "=l"(a) : "l"(a), "l"(b), "l"(c));
  return a;
}

INLINE ulong add_subtract(ulong a, ulong b, ulong c) {
  __asm__("{.reg .u64 t; add.u64 t, %1, %2; sub.u64 %0, t, %3;}" : "=l"(a) : "l"(a), "l"(b), "l"(c));
  return a;
}

INLINE ulong subtract2(ulong a, ulong b, ulong c) {
  __asm__("{.reg .u64 t; sub.u64 t, %1, %2; sub.u64 %0, t, %3;}" : "=l"(a) : "l"(a), "l"(b), "l"(c));
  return a;
}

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

INLINE ulong mul_wide(uint a, uint b) {
  ulong product;
  __asm__("mul.wide.u32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
  return product;
}

INLINE ulong mad_wide(uint a, uint b, ulong c) {
  const uint2 sum = words(c);
  uint low, high;
  __asm__("mad.lo.cc.u32 %0, %2, %3, %4; madc.hi.u32 %1, %2, %3, %5;"
          : "=&r"(low), "=r"(high)
          : "r"(a), "r"(b), "r"(sum.x), "r"(sum.y));
  return join(low, high);
}

#else

#define add3(a, b, c) ((a) + (b) + (c))
#define add_subtract(a, b, c) ((a) + (b) - (c))
#define subtract2(a, b, c) ((a) - (b) - (c))
#define join(low, high) upsample((uint)(high), (uint)(low))
#define words(both) as_uint2(both)
#define mul_wide(a, b) ((ulong)(a) * (b))
#define mad_wide(a, b, c) ((ulong)(a) * (b) + (c))

#endif

INLINE Sum spread(ulong number) {
  const uint2 w = words(number);
  return (Sum)(join(w.x, 0), join(w.y, 0));
}

INLINE Sum sum3(Sum a, Sum b, Sum c) {
  return (Sum)(add3(a.x, b.x, c.x), add3(a.y, b.y, c.y));
}

INLINE Sum add_multiple(Sum sum, ulong number, uint factor) {
  const uint2 w = words(number);
  return (Sum)(mad_wide(w.x, factor, sum.x), mad_wide(w.y, factor, sum.y));
}

// For a sum of a few dozen numbers at most.
INLINE ulong fold_short(Sum sum) {
  const uint2 y = words(sum.y);
  return add_subtract(sum.x, join(0, y.x), join(y.y, -y.y));
}

// low + middle * W + high * W^2.
INLINE ulong fold(ulong low, uint middle, ulong high) {
  const uint2 l = words(low), h = words(high);
  // The upper word, and how often P goes into the whole.
  const uint2 upper = words(add3(join(l.y, h.x), join(middle, 0), join(h.x, 0)));
  return subtract2(join(l.x, upper.x), join(upper.y, h.x - upper.y), join(h.y, 0));
}

// lower + x * W * y: a product, given the share of its first factor's low word.
INLINE ulong finish_product(Sum lower, uint x, uint2 y) {
  const uint2 cross = words(lower.y);
#ifdef NVIDIA_PTX
  const uint2 high = words(mul_wide(x, y.y));
  uint middle = cross.x, carried = cross.y, top = high.y;
  __asm__(
      "mad.lo.cc.u32 %0, %3, %4, %0; madc.hi.cc.u32 %1, %3, %4, %1; addc.u32 %2, %2, 0;"
      "add.cc.u32 %1, %1, %5; addc.u32 %2, %2, 0;"
      : "+r"(middle), "+r"(carried), "+r"(top)
      : "r"(x), "r"(y.x), "r"(high.x));
  return fold(lower.x, middle, join(carried, top));
#else
  const uint2 middle = words(mad_wide(x, y.x, cross.x));
  return fold(lower.x, middle.x, mad_wide(x, y.y, cross.y) + middle.y);
#endif
}

// a * b + c. A word of c may pass 32 bits by as much as the words of b stay below them.
INLINE ulong multiply_add(ulong a, ulong b, Sum c) {
  const uint2 x = words(a), y = words(b);
  return finish_product((Sum)(mad_wide(x.x, y.x, c.x), mad_wide(x.x, y.y, c.y)), x.y, y);
}

INLINE ulong multiply(ulong a, ulong b) {
  const uint2 x = words(a), y = words(b);
  return finish_product((Sum)(mul_wide(x.x, y.x), mul_wide(x.x, y.y)), x.y, y);
}

INLINE ulong square(ulong a) {
  const uint2 x = words(a);
  const ulong cross = mul_wide(x.x, x.y);
  return fold(mul_wide(x.x, x.x), words(cross).x << 1, mad_wide(x.y, x.y, cross >> 31));
}

INLINE ulong seventh_power(ulong x) {
  const ulong x2 = square(x);
  return multiply(multiply(x2, x), square(x2));
}
