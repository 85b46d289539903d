#include "crypto/ethash/epoch.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>
#include "crypto/keccak.h"

namespace sluice::ethash {
namespace {

constexpr std::uint64_t ravencoin_blocks = 7500;
constexpr std::uint64_t ethash_blocks = 30000;
// From here on an epoch is twice as long, while its seed keeps the old count (ECIP-1099).
constexpr std::uint64_t etchash_start = 11'700'000;

std::uint32_t prime_at_most(std::uint32_t number) {
  for (std::uint32_t divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return prime_at_most(number - 1);
  }
  return number;
}

// Every message here fits one block.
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
    std::array<Hash, 2 * max_epoch + 1> all{};
    for (std::size_t i = 1; i < all.size(); ++i) all[i] = keccak256(all[i - 1]);
    return all;
  }();
  return table;
}

}  // namespace

std::uint64_t max_height(Chain chain) {
  return (max_epoch + 1) * (chain == Chain::ravencoin ? ravencoin_blocks : 2 * ethash_blocks) - 1;
}

Epoch epoch_at(Chain chain, std::uint64_t height, unsigned shrink) {
  if (height > max_height(chain)) throw std::out_of_range("the height is beyond the last epoch");
  const std::uint32_t stretch = chain == Chain::ethereum_classic && height >= etchash_start ? 2 : 1;
  const std::uint64_t blocks = chain == Chain::ravencoin ? ravencoin_blocks : stretch * ethash_blocks;
  const auto number = static_cast<std::uint32_t>(height / blocks);
  return {.seed_steps = stretch * number,
          .cache_nodes = prime_at_most(((1U << 18) + (number << 11)) >> shrink),
          .dataset_nodes = 2 * prime_at_most(((1U << 23) + (number << 16)) >> shrink),
          .parents = chain == Chain::ravencoin ? 512U : 256U,
          .next_height = (number + 1) * blocks};
}

const Hash& seed_after(std::uint32_t steps) {
  return seeds().at(steps);
}

std::optional<std::uint64_t> etchash_height_of(const Hash& seed) {
  const auto steps = static_cast<std::uint64_t>(std::ranges::find(seeds(), seed) - seeds().begin());
  const std::uint64_t height = steps * ethash_blocks;
  return steps == seeds().size() || (height >= etchash_start && steps % 2 == 1) ? std::nullopt
                                                                                : std::optional(height);
}

Node keccak512(ByteView message) {
  return hash_block<Node>(message);
}

Hash keccak256(ByteView message) {
  return hash_block<Hash>(message);
}

}  // namespace sluice::ethash
