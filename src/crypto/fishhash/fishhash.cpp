#include "crypto/fishhash/fishhash.h"

#include <algorithm>
#include <array>
#include <bit>

#include "crypto/blake3.h"
#include "crypto/dataset/light_cache.h"
#include "crypto/words.h"

namespace sluice::fishhash {
namespace {

using ethash::fnv;
using ethash::Node;
using Row = std::array<std::uint32_t, 32>;

std::uint64_t pair_at(const Row& row, std::size_t first) {
  return std::uint64_t{row[first + 1]} << 32 | row[first];
}

class FishHasher final : public ethash::DagHasher {
 public:
  explicit FishHasher(const Algorithm& algorithm) : parameters_(parameters_of(algorithm)) {}

  Digest hash(ByteView input, std::uint64_t /*height*/) override {
    auto seed = std::bit_cast<Node>(blake3::long_hash(message_of(parameters_, input)));
    if (parameters_.is_karlsen) std::fill(seed.begin() + 8, seed.end(), 0);
    auto x = std::bit_cast<Row>(std::array{seed, seed});
    for (std::uint32_t round = 0; round < 32; ++round) mix_rows(x, choices(x, round));

    std::vector<std::uint32_t> ending;
    if (!parameters_.is_karlsen) ending.assign(seed.begin(), seed.end());
    for (std::size_t i = 0; i < x.size(); i += 4)
      ending.push_back(fnv(fnv(fnv(x[i], x[i + 1]), x[i + 2]), x[i + 3]));
    return {blake3::hash(bytes_in(ending))};
  }

 private:
  std::array<std::uint32_t, 3> choices(const Row& x, std::uint32_t round) const {
    if (!parameters_.is_karlsen) return {x[0], x[4], x[8]};
    std::array<std::uint32_t, 3> choices{0, 0, round};
    for (std::size_t i = 0; i < x.size(); ++i) choices[i / 4 % 3] ^= x[i];
    return choices;
  }

  Row row_at(std::uint32_t choice) {
    const ethash::Epoch& dataset = parameters_.dataset;
    const std::vector<Node> nodes = cache_of(dataset).dag_nodes(choice % (dataset.dag_nodes / 2) * 2, 2);
    return std::bit_cast<Row>(std::array{nodes[0], nodes[1]});
  }

  void mix_rows(Row& x, const std::array<std::uint32_t, 3>& choices) {
    const Row a = row_at(choices[0]);
    Row b = row_at(choices[1]), c = row_at(choices[2]);
    for (std::size_t i = 0; i < x.size(); ++i) {
      b[i] = fnv(x[i], b[i]);
      c[i] ^= x[i];
    }
    for (std::size_t i = 0; i < x.size(); i += 2) {
      const std::uint64_t pair = pair_at(a, i) * pair_at(b, i) + pair_at(c, i);
      x[i] = static_cast<std::uint32_t>(pair);
      x[i + 1] = static_cast<std::uint32_t>(pair >> 32);
    }
  }

  const Parameters& parameters_;
};

Algorithm row_of(std::string_view name, const Parameters& parameters) {
  const std::size_t input_bytes = parameters.is_karlsen ? 48 : 188;
  return {.name = name,
          .family = "fishhash",
          .dialect = parameters.is_karlsen ? "karlsen" : "ironfish",
          .min_input = input_bytes,
          .max_input = input_bytes,
          .nonce = {.offset = -8, .size = 8, .order = ByteOrder::big},
          .hash_order = parameters.is_karlsen ? ByteOrder::little : ByteOrder::big,
          .dag_memory = [](const Algorithm& it,
                           std::uint64_t) { return parameters_of(it).dataset.device_bytes(); },
          .parameters = parameters,
          .make_hasher = hasher_of_type<FishHasher>,
          .partner = "quantus"};
}

Algorithm miniature_of(const Algorithm& algorithm, std::string_view name) {
  Parameters parameters = parameters_of(algorithm);
  parameters.dataset.cache_nodes = 251;
  parameters.dataset.dag_nodes = 2 * 2039;
  Algorithm miniature = row_of(name, parameters);
  miniature.is_miniature = true;
  miniature.known_answer.input = algorithm.known_answer.input;
  return miniature;
}

}  // namespace

const Parameters& parameters_of(const Algorithm& algorithm) {
  return std::any_cast<const Parameters&>(algorithm.parameters);
}

Bytes message_of(const Parameters& parameters, ByteView input) {
  // Iron Fish's header has a place for the nonce at its end. Karlsen's is followed by zeros.
  Bytes message(input.begin(), input.end() - 8);
  if (parameters.is_karlsen) message.resize(80);
  store_integer(std::span(message).last(8), load_integer(input.last(8), ByteOrder::big),
                parameters.is_karlsen ? ByteOrder::little : ByteOrder::big);
  return message;
}

std::vector<Algorithm> algorithms() {
  const ethash::Epoch dataset{
      .seed = hash_from_hex("eb0163aef2ab1c5a66310c1c14d60f4255a9b39b0edf26539844f117ad672119").value(),
      .cache_nodes = 1'179'641,
      .dag_nodes = 2 * 37'748'717,
      .parents = 512};

  Algorithm fish = row_of("fishhash", {dataset});
  fish.aliases = {"ironfish"};
  fish.known_answer = {
      "4d696e6564206279206865726f6d696e6572732e636f6d20313231303332363187811900000000000004f9b7ccc6451a"
      "c540edba4270b85229935561e0f15ff66cfeb1f30ae9c776536abc9ccaf5ad6bde50d7d287522fefae5d9183f4c2e195"
      "f232be657bd40a70f2aa4c246662195b7860036594090543f74014f8d1f3af0c196869c700000000000bd8c1067d7a9d"
      "5be59a30ad1470fe654b7fd8a54ce41a83c282ecc65f32e29e010000000000000000000064da000000000068",
      "007bd2c2a954f8b6f0fe586ab5d0821267051f39962478c041b4136de4ce61db"};

  Algorithm karlsen = row_of("karlsenhashv2", {.dataset = dataset, .is_karlsen = true});
  karlsen.aliases = {"karlsenv2"};
  karlsen.known_answer = {
      "8254c329a92850f6d539dd376f4816ee2764517da5e0235514af433164480d7a0021f4bea201000056e00000000000c5",
      "13f9994da15c68273eaff2f06cd3a5308173e8db70220729b68a919cd4077100"};

  return {fish, karlsen, miniature_of(fish, "fishhash-mini"), miniature_of(karlsen, "karlsenhashv2-mini")};
}

}  // namespace sluice::fishhash
