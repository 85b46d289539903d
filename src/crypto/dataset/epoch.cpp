#include "crypto/dataset/epoch.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "crypto/keccak.h"

namespace sluice::ethash {
namespace {

std::uint32_t prime_at_most(std::uint32_t number) {
  for (std::uint32_t divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return prime_at_most(number - 1);
  }
  return number;
}

template <class Output>
Output hash_block(ByteView message) {
  keccak::State state{};
  std::memcpy(state.data(), message.data(), message.size());
  state[message.size() / 8] ^= 1;
  state[(200 - 2 * sizeof(Output)) / 8 - 1] ^= std::uint64_t{1} << 63;
  keccak::permute(state);
  Output output;
  std::memcpy(output.data(), state.data(), sizeof output);
  return output;
}

const auto& seeds() {
  static const auto table = [] {
    std::array<Hash, 4096> all{};
    for (std::size_t i = 1; i < all.size(); ++i) all[i] = keccak256(all[i - 1]);
    return all;
  }();
  return table;
}

}  // namespace

std::uint64_t EpochRule::max_height() const {
  return fork.frozen_at ? UINT32_MAX : std::uint64_t{epochs} * blocks * fork.stretch - 1;
}

Epoch EpochRule::at(std::uint64_t height) const {
  if (height > max_height()) throw std::out_of_range("the height is beyond the last epoch");
  const Fork change = height >= fork.height ? fork : Fork{};
  const auto number = change.frozen_at.value_or(static_cast<std::uint32_t>(height / blocks / change.stretch));
  const std::uint32_t size = number * change.growth;
  return {.seed = seed_after(number * change.stretch),
          .cache_nodes = prime_at_most(((1U << 18) + size * cache_step) >> shrink),
          .dag_nodes = row_nodes * prime_at_most((first_rows + (size << 16)) >> shrink),
          .parents = parents};
}

std::uint64_t EpochRule::end_of(std::uint64_t height) const {
  if (height >= fork.height && fork.frozen_at) return max_height() + 1;
  const std::uint64_t length = std::uint64_t{blocks} * (height >= fork.height ? fork.stretch : 1);
  return (height / length + 1) * length;
}

std::optional<std::uint64_t> EpochRule::height_of(const Hash& seed) const {
  const auto steps = static_cast<std::uint64_t>(std::ranges::find(seeds(), seed) - seeds().begin());
  const std::uint64_t height = steps * blocks;
  return height <= max_height() && at(height).seed == seed ? std::optional(height) : std::nullopt;
}

const Hash& seed_after(std::uint32_t steps) {
  return seeds().at(steps);
}

Node keccak512(ByteView message) {
  return hash_block<Node>(message);
}

Hash keccak256(ByteView message) {
  return hash_block<Hash>(message);
}

}  // namespace sluice::ethash
