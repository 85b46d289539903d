// The sixteen operations of the walk. Neighbouring work-items pick different ones, and would wait through
// each other's branches. So there are none: all share two roots and one division, whose operands are chosen.

#include "xelis/arithmetic.cl"

INLINE ulong rotate_left(ulong x, uint bits) {
  return shift_pair(x, x, bits);
}

INLINE ulong rotate_right(ulong x, uint bits) {
  return shift_pair(x, x, -bits);
}

INLINE ulong stir(ulong x) {
  x = (x ^ x >> 55) * 0xff51afd7ed558ccd;
  x = (x ^ x >> 32) * 0xc4ceb9fe1a85ec53;
  return x ^ x >> 15;
}

// All ones, if that bit is set.
INLINE ulong mask_of(uint bits, uint bit) {
  return as_ulong((int2)((int)(bits << (31 - bit)) >> 31));
}

// By masks: an index would move the values out of registers, and conditions would become branches.
INLINE ulong pick(ulong16 sixteen, uint index) {
  const ulong8 eight = bitselect(sixteen.lo, sixteen.hi, (ulong8)mask_of(index, 3));
  const ulong4 four = bitselect(eight.lo, eight.hi, (ulong4)mask_of(index, 2));
  const ulong2 two = bitselect(four.lo, four.hi, (ulong2)mask_of(index, 1));
  return bitselect(two.lo, two.hi, mask_of(index, 0));
}

INLINE Wide either(bool is_first, Wide first, Wide second) {
  return wide(is_first ? first.high : second.high, is_first ? first.low : second.low);
}

// The value of step `j` of pass `i`, from the three values that it read and the running value `x`.
INLINE ulong operate(ulong a, ulong b, ulong c, ulong x, uint i, uint j) {
  const uint number = rotate_left(x, (uint)c) % 16;
  const ulong turned = rotate_left(x, j + 1);
  const ulong first_root = root(number == 0 ? b + j : number == 1 ? b | 2 : c + j);
  const ulong second_root = root(number == 1 ? a + j : a + i);

  Wide n = wide(0, 0), d = wide(0, 1);
#define DIVIDES(operation, dividend, divisor) \
  n = either(number == operation, dividend, n), d = either(number == operation, divisor, d)
  DIVIDES(10, wide(a, b), wide(0, c | 1));
  DIVIDES(11, wide(b, c), wide(turned, a | 2));
  DIVIDES(12, wide(c, a), wide(0, b | 4));
  DIVIDES(13, wide(turned, b), wide(a, c | 8));
  DIVIDES(0, wide(a + i, first_root), wide(0, stir(c ^ x ^ i ^ j) | 1));
  DIVIDES(1, wide(0, c + i), wide(0, first_root));
  const Division division = divide(n, d);

  const ulong ab = a * b, ac = a * c, bc = b * c;
  const ulong high_product = mul_hi(number == 14 ? a : b, c);
  const ulong root_product =
      (number == 1 ? rotate_left(division.remainder, i + j) : first_root) * second_root;
  ulong16 values;
  values.s0 = division.remainder;
  values.s1 = root_product;
  values.s2 = root_product ^ (b + i + j);
  values.s3 = ac + bc;
  values.s4 = ab - ac;
  values.s5 = c - a + b;
  values.s6 = a - b + c;
  values.s7 = bc + a;
  values.s8 = ac + b;
  values.s9 = ab * c;
  values.sa = division.remainder;
  values.sb = division.remainder;
  values.sc = division.quotient;
  values.sd = is_below(d, n) ? division.quotient : a ^ b;
  values.se = high_product + bc;
  values.sf = high_product + ab + c * rotate_right(x, j + 1);
  return pick(values, number);
}
