#include "crypto/octopus/octopus.h"

#include <algorithm>
#include <array>
#include <bit>

#include "crypto/dataset/light_cache.h"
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

using ethash::fnv;
using ethash::Node;

class OctopusHasher final : public ethash::DagHasher {
 public:
  explicit OctopusHasher(const Algorithm& algorithm) : epochs_(epochs_of(algorithm)) {}

  Digest hash(ByteView input, std::uint64_t height) override {
    const ethash::LightCache& cache = cache_of(epochs_.at(height));
    const Key key = key_of(input);
    const auto values = values_for(key, load_integer(input.last(8), ByteOrder::big));
    std::uint64_t summary = 0;
    for (const std::uint32_t value : values) summary = summary * 0x01000193 ^ value;
    const Node seed = ethash::keccak512(bytes_in(std::array{key[0], key[1], key[2], key[3], summary}));

    std::array<std::uint32_t, 64> x{};
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = seed[i % 16];
    for (std::uint32_t step = 0; step < values.size(); ++step) {
      const std::uint32_t page =
          fnv(seed[0] ^ step ^ values[step], x[step]) % (cache.epoch().dag_nodes / page_nodes);
      const std::vector<Node> nodes = cache.dag_nodes(page_nodes * page, page_nodes);
      for (std::size_t i = 0; i < x.size(); ++i) x[i] = fnv(x[i], nodes[i / 16][i % 16]);
    }

    const auto fold = [&](std::size_t i) { return fnv(fnv(fnv(x[i], x[i + 1]), x[i + 2]), x[i + 3]); };
    std::array<std::uint32_t, 24> ending{};
    std::ranges::copy(seed, ending.begin());
    for (std::size_t i = 0; i < 8; ++i) ending[16 + i] = fnv(fold(4 * i), fold(4 * i + 32));
    return {ethash::keccak256(bytes_in(ending))};
  }

 private:
  const ethash::EpochRule& epochs_;
};

Algorithm row_of(std::string_view name, unsigned shrink) {
  const ethash::EpochRule epochs{.blocks = 1 << 19,
                                 .first_rows = 1 << 24,
                                 .row_nodes = page_nodes,
                                 .cache_step = 1 << 10,
                                 .epochs = 1024,
                                 .shrink = shrink};
  return {
      .name = name,
      .family = "octopus",
      .dialect = "conflux",
      .min_input = 40,
      .max_input = 40,
      .nonce = {.offset = 32, .size = 8, .order = ByteOrder::big},
      .needs_height = true,
      .max_height = epochs.max_height(),
      .bench_height = 164'200'000,
      .dag_memory = [](const Algorithm& it,
                       std::uint64_t height) { return epochs_of(it).at(height).device_bytes(); },
      .is_miniature = shrink > 0,
      .known_answer = {"000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f0123456789abcdef",
                       shrink > 0 ? "" : "8290caea7eac954e6e468dbc38324bf2ac8ed19dd1cea1826d9cdb9f2fdbde50"},
      .parameters = epochs,
      .make_hasher = hasher_of_type<OctopusHasher>};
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

const ethash::EpochRule& epochs_of(const Algorithm& algorithm) {
  return std::any_cast<const ethash::EpochRule&>(algorithm.parameters);
}

std::vector<Algorithm> algorithms() {
  return {row_of("octopus", 0), row_of("octopus-mini", 13)};
}

}  // namespace sluice::octopus
