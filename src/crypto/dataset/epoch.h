#pragma once

// Ethash's epochs, each with a light cache and a DAG, which its specification calls the dataset. ProgPoW,
// FishHash and Octopus have them too.

#include <array>
#include <cstdint>
#include <optional>

#include "base/bytes.h"

namespace sluice::ethash {

using Node = std::array<std::uint32_t, 16>;

// The parameters of one light cache and its DAG.
struct Epoch {
  Hash seed{};
  std::uint32_t cache_nodes = 0;
  std::uint32_t dag_nodes = 0;
  std::uint32_t parents = 0;  // Of a DAG node, in the cache. A multiple of 16.

  std::uint64_t cache_bytes() const { return std::uint64_t{cache_nodes} * sizeof(Node); }
  std::uint64_t dag_bytes() const { return std::uint64_t{dag_nodes} * sizeof(Node); }
  // A GPU holds both while it builds the DAG.
  std::uint64_t device_bytes() const { return cache_bytes() + dag_bytes(); }
  bool operator==(const Epoch&) const = default;
};

// How a chain's epochs follow from its height. The defaults are Ethereum's.
struct EpochRule {
  // What changes from a height on, which is the first of an epoch.
  struct Fork {
    std::uint64_t height = UINT64_MAX;
    std::uint32_t stretch = 1;               // Epochs are so much longer, while seeds keep the old count.
    std::uint32_t growth = 1;                // The sizes are those of an epoch so many times later.
    std::optional<std::uint32_t> frozen_at;  // This epoch lasts for ever.
  };

  std::uint32_t blocks = 30'000;
  std::uint32_t parents = 256;
  std::uint32_t first_rows = 1 << 23;  // Each epoch adds 2^16, and the DAG has the prime below.
  std::uint32_t row_nodes = 2;
  std::uint32_t cache_step = 1 << 11;  // Nodes that each epoch adds.
  std::uint32_t epochs = 2048;         // A pool's height beyond them is refused. The last has about 17 GiB.
  Fork fork;
  unsigned shrink = 0;  // Miniatures divide the sizes by 2^shrink.

  std::uint64_t max_height() const;
  // Throws out_of_range beyond that.
  Epoch at(std::uint64_t height) const;
  // The first height of the next epoch, which may be one beyond the last.
  std::uint64_t end_of(std::uint64_t height) const;
  // The first height that has this seed, if any has.
  std::optional<std::uint64_t> height_of(const Hash& seed) const;
};

const Hash& seed_after(std::uint32_t steps);

constexpr std::uint32_t fnv(std::uint32_t a, std::uint32_t b) {
  return a * 0x01000193 ^ b;
}
// The message must be whole 64-bit words that fit one block.
Node keccak512(ByteView message);
Hash keccak256(ByteView message);

}  // namespace sluice::ethash
