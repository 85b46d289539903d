#include "crypto/octopus/polynomial.h"

#include <bit>

#include "crypto/words.h"

namespace sluice::octopus {
namespace {

// A power of the generator that is a generator too.
std::uint32_t root(std::uint64_t choice) {
  std::uint64_t exponent = 1 + choice % (modulus - 2);
  for (const std::uint64_t factor : {2U, 3U, 7U}) {
    while (exponent % factor == 0) exponent /= factor;
  }
  return power(generator, exponent);
}

// SipHash's round.
void sip(Key& v, unsigned rounds) {
  for (; rounds > 0; --rounds) {
    v[0] += v[1];
    v[2] += v[3];
    v[1] = std::rotl(v[1], 13) ^ v[0];
    v[3] = std::rotl(v[3], 16) ^ v[2];
    v[0] = std::rotl(v[0], 32) + v[3];
    v[2] += v[1];
    v[3] = std::rotl(v[3], 21) ^ v[0];
    v[1] = std::rotl(v[1], 17) ^ v[2];
    v[2] = std::rotl(v[2], 32);
  }
}

std::array<std::uint32_t, points> coefficients(const Key& key, std::uint64_t first_nonce) {
  std::array<std::uint32_t, points> all{};
  for (std::size_t lane = 0; lane < group; ++lane) {
    Key v = key;
    v[3] ^= first_nonce + lane;
    sip(v, 2);
    v[0] ^= first_nonce + lane;
    v[2] ^= 0xff;
    sip(v, 4);
    for (std::size_t i = lane; i < points; i += group) {
      sip(v, 1);
      all[i] = static_cast<std::uint32_t>(v[0] ^ v[1] ^ v[2] ^ v[3]) % modulus;
    }
  }
  return all;
}

}  // namespace

Key key_of(ByteView input) {
  return little_words<Key>(input);
}

Curve::Curve(const Key& key) : a(root(key[0])), b(root(key[1])), c(root(key[2])), w(root(key[3])) {
  for (std::uint64_t choice = key[2]; times(b, b) == times(4 * a, c);) c = root(++choice);
}

std::uint32_t Curve::point(std::size_t n) const {
  const std::uint32_t t = power(w, n);
  return (times(times(a, t) + b, t) + c) % modulus;
}

std::array<std::uint32_t, points / group> values_for(const Key& key, std::uint64_t nonce) {
  const auto lane = static_cast<std::size_t>(nonce % group);
  const auto all = coefficients(key, nonce - lane);
  const Curve curve(key);
  std::array<std::uint32_t, points / group> values{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::uint32_t x = curve.point(group * i + lane);
    for (std::size_t j = points; j-- > 0;) values[i] = (times(values[i], x) + all[j]) % modulus;
  }
  return values;
}

}  // namespace sluice::octopus
