#include "crypto/xelis/arithmetic.h"

#include <bit>
#include <cmath>

#include "crypto/wide.h"

namespace sluice::xelis {
namespace {

int width_of(Wide x) {
  return x.high != 0 ? 128 - std::countl_zero(x.high) : 64 - std::countl_zero(x.low);
}

Wide shifted_up(Wide x, int bits) {
  if (bits >= 64) return {x.low << (bits - 64), 0};
  return {x.high << bits | x.low >> 1 >> (63 - bits), x.low << bits};
}

std::uint64_t product_modulo(std::uint64_t x, std::uint64_t y, std::uint64_t modulus) {
  return divide({high_product(x, y), x * y}, {0, modulus}).remainder;
}

}  // namespace

// A bit at a time: it checks the kernels, so it shares no trick with them.
Division divide(Wide rest, Wide divisor) {
  std::uint64_t quotient = 0;
  for (int bit = width_of(rest) - width_of(divisor); bit >= 0; --bit) {
    const Wide part = shifted_up(divisor, bit);
    const std::uint64_t borrow = rest.low < part.low ? 1 : 0;
    // The bits are random, so a mask is several times quicker than a branch.
    const auto fits = static_cast<std::uint64_t>(rest.high >= part.high) &
                      static_cast<std::uint64_t>(rest.high - part.high >= borrow);
    rest = {rest.high - ((part.high + borrow) & (0 - fits)), rest.low - (part.low & (0 - fits))};
    quotient = quotient << 1 | fits;
  }
  return {quotient, rest.low};
}

std::uint64_t root(std::uint64_t n) {
  if (n > 0xfffffffe00000000) return n < 0xfffffffffffffc00 ? 0x100000000 : 0x100000001;
  auto s = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(n)));
  while (s * s > n) --s;
  while ((s + 1) * (s + 1) <= n) ++s;
  return s;
}

std::uint64_t power_modulo(std::uint64_t base, std::uint64_t exponent, std::uint64_t modulus) {
  std::uint64_t power = 1;
  for (; exponent != 0; exponent >>= 1) {
    if (exponent & 1) power = product_modulo(power, base, modulus);
    base = product_modulo(base, base, modulus);
  }
  return power;
}

}  // namespace sluice::xelis
