#pragma once

// What KawPow and Etchash have in common: epochs, each with a light cache and a dataset.

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include "base/bytes.h"

namespace sluice::ethash {

using Node = std::array<std::uint32_t, 16>;

enum class Chain { ravencoin, ethereum_classic };

struct Epoch {
  std::uint32_t seed_steps = 0;
  std::uint32_t cache_nodes = 0;
  std::uint32_t dataset_nodes = 0;
  std::uint32_t parents = 0;  // Of a dataset node, in the cache.
  std::uint64_t next_height = 0;

  std::uint64_t dataset_bytes() const { return std::uint64_t{dataset_nodes} * sizeof(Node); }
  bool operator==(const Epoch&) const = default;
};

// A dataset of 17 GiB. Either chain gets there in about twenty years or more.
constexpr std::uint32_t max_epoch = 2047;
std::uint64_t max_height(Chain chain);

// The sizes are divided by 2^shrink, which is zero except in tests.
Epoch epoch_at(Chain chain, std::uint64_t height, unsigned shrink = 0);

const Hash& seed_after(std::uint32_t steps);
// The first height of Ethereum Classic that has this seed, if any has.
std::optional<std::uint64_t> etchash_height_of(const Hash& seed);

constexpr std::uint32_t fnv(std::uint32_t a, std::uint32_t b) {
  return a * 0x01000193 ^ b;
}
Node keccak512(ByteView message);
Hash keccak256(ByteView message);

template <class Words>
ByteView bytes_of_words(const Words& words) {
  static_assert(std::endian::native == std::endian::little);
  return {reinterpret_cast<const std::uint8_t*>(words.data()), words.size() * sizeof words[0]};
}

}  // namespace sluice::ethash
