#include "crypto/xelis/xelis.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>

#include "crypto/aes.h"
#include "crypto/blake3.h"
#include "crypto/words.h"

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

using Value = std::uint64_t;
using Block = std::array<std::uint32_t, 16>;
using Iv = std::array<std::uint32_t, 3>;

Block chacha_block(const Hash& key, const Iv& iv, std::uint32_t counter) {
  const auto k = std::bit_cast<std::array<std::uint32_t, 8>>(key);
  const Block start{0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, k[0],    k[1],  k[2],  k[3],
                    k[4],       k[5],       k[6],       k[7],       counter, iv[0], iv[1], iv[2]};
  Block block = start;
  for (int round = 0; round < 4; ++round) mix_square<16, 20, 24, 25>(block, {});
  for (std::size_t i = 0; i < block.size(); ++i) block[i] += start[i];
  return block;
}

Value left(Value x, Value bits) {
  return std::rotl(x, static_cast<int>(bits % 64));
}

Value right(Value x, Value bits) {
  return std::rotr(x, static_cast<int>(bits % 64));
}

std::size_t place(Value x) {
  return static_cast<std::size_t>(high_product((x ^ x >> 33) * 0xff51afd7ed558ccd, half_values));
}

Value stir(Value x) {
  x = (x ^ x >> 55) * 0xff51afd7ed558ccd;
  x = (x ^ x >> 32) * 0xc4ceb9fe1a85ec53;
  return x ^ x >> 15;
}

// One round of AES, folded into the value that a pass starts from.
Value start_of_pass(Value f, Value g) {
  using Words = std::array<std::uint32_t, 4>;
  const auto block = std::bit_cast<Words>(std::array{g, f});
  auto mixed = little_words<Words>(bytes_of("xelishash-pow-v3"));
  for (unsigned i = 0; i < mixed.size(); ++i) mixed[i] ^= aes_column(block, i);
  const auto halves = std::bit_cast<std::array<Value, 2>>(mixed);
  return ~(halves[0] ^ halves[1]);
}

// The value of step `j` of pass `i`, from the three values that it read and the running value `x`.
Value operate(Value a, Value b, Value c, Value x, Value i, Value j) {
  const Value turned = left(x, j + 1);
  switch (left(x, c) % 16) {
    case 0:
      return divide({a + i, root(b + j)}, {0, stir(c ^ x ^ i ^ j) | 1}).remainder;
    case 1:
      return left((c + i) % root(b | 2), i + j) * root(a + j);
    case 2:
      return root(a + i) * root(c + j) ^ (b + i + j);
    case 3:
      return (a + b) * c;
    case 4:
      return (b - c) * a;
    case 5:
      return c - a + b;
    case 6:
      return a - b + c;
    case 7:
      return b * c + a;
    case 8:
      return c * a + b;
    case 9:
      return a * b * c;
    case 10:
      return divide({a, b}, {0, c | 1}).remainder;
    case 11:
      return divide({b, c}, {turned, a | 2}).remainder;
    case 12:
      return divide({c, a}, {0, b | 4}).quotient;
    case 13:
      return Wide{turned, b} > Wide{a, c | 8} ? divide({turned, b}, {a, c | 8}).quotient : a ^ b;
    case 14:
      return high_product(a, c) + b * c;
    default:
      return high_product(c, b) + a * b + c * right(x, j + 1);
  }
}

class XelisHasher final : public Hasher {
 public:
  Digest hash(ByteView input, std::uint64_t /*height*/) override {
    fill(input);
    Value p = second_.back(), q = first_.back() >> 32;
    const Value x = walk(0, p, q);
    // The coin has no hash where the modulus is zero.
    p = power_modulo(p, q, std::max<Value>(x, 1));
    q = root(x) * (half_values + 1) * root(p);
    walk(1, p, q);
    return {.hash = blake3::hash(bytes_in(pad_))};
  }

 private:
  // Four streams, each keyed by a quarter of the padded work and by the stream before it.
  void fill(ByteView work) {
    const auto quarters = little_words<std::array<Hash, 4>>(work);
    Hash key = blake3::hash(work);
    auto iv = little_words<Iv>(key);
    auto next = pad_.begin();
    for (const Hash& quarter : quarters) {
      key = blake3::hash(bytes_in(std::array{key, quarter}));
      Block block{};
      for (std::uint32_t counter = 0; counter < half_values / 16; ++counter) {
        block = chacha_block(key, iv, counter);
        next = std::ranges::copy(std::bit_cast<std::array<Value, 8>>(block), next).out;
      }
      iv = {block[13], block[14], block[15]};
    }
  }

  Value walk(std::size_t i, Value p, Value q) {
    const Value f = first_[place(p)];
    Value x = start_of_pass(f, second_[place(f ^ q)]);
    for (std::size_t j = 0; j < half_values; ++j) {
      const Value a = first_[place(x)], b = second_[place(a ^ ~right(x, j))];
      const Value value = operate(a, b, pad_[i * half_values + j], x, i, j);
      const Value u = (stir(value) >> 58 & 1 ? second_ : first_)[place(value ^ x)];
      x = left(value ^ x, j + 1);
      const std::size_t k = place(u ^ 0x9e3779b97f4a7c15);
      second_[place(k ^ ~x ^ 0xd2b74407b1ce6e93)] ^= first_[k] ^ right(u ^ x, i + j);
      first_[k] = u ^ x;
    }
    return x;
  }

  std::vector<Value> pad_ = std::vector<Value>(std::size_t{2} * half_values);
  std::span<Value> first_ = std::span(pad_).first(half_values);
  std::span<Value> second_ = std::span(pad_).last(half_values);
};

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

std::vector<Algorithm> algorithms() {
  return {{.name = "xelishashv3",
           .aliases = {"xelishash-v3", "xelishash3", "xelisv3", "xel/v3"},
           .family = "xelis",
           .dialect = "xelis",
           .min_input = work_bytes,
           .max_input = work_bytes,
           .nonce = {.offset = header_bytes + time_bytes, .size = nonce_bytes, .order = ByteOrder::big},
           // One of the coin's own two.
           .known_answer = {"acec6cd4b51f6d2d2cf236e18f85592cb36c27bf2074e5213f822178b959928d0a4fb76bee7a"
                            "5cde19865a6b746eec35ff05d67e18d861c794effd66c7b8e8fd9e9156bb70514e46506e2125"
                            "9fe9c601b26cd2646d9b6a7c7c535932c573e7204a025c2f19dc87f97aacdc898fea44bc",
                            "f208b0decb1b68bb162844494f4f41538a650a74c22999155ca30ccee79c4653"},
           .make_hasher = hasher_of_type<XelisHasher>,
           .partner = "quantus"}};
}

}  // namespace sluice::xelis
