#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "crypto/dataset/light_cache.h"
#include "crypto/ethash/algorithms.h"
#include "crypto/words.h"

namespace sluice::ethash {
namespace {

class EthashHasher final : public DatasetHasher {
 public:
  explicit EthashHasher(const Algorithm& algorithm) : parameters_(parameters_of(algorithm)) {}

  Digest hash(ByteView input, std::uint64_t height) override {
    const LightCache& cache = cache_of(parameters_.epochs.at(height));
    std::array<std::uint8_t, 40> message{};
    std::ranges::copy(input.first<32>(), message.begin());
    std::ranges::reverse_copy(input.subspan<32, 8>(), message.begin() + 32);
    const Node seed = keccak512(message);

    std::array<std::uint32_t, 32> x{};
    for (std::size_t i = 0; i < x.size(); ++i) x[i] = seed[i % 16];
    for (std::uint32_t step = 0; step < 64; ++step) {
      const std::uint32_t page = fnv(step ^ seed[0], x[step % 32]) % (cache.epoch().dataset_nodes / 2);
      const std::vector<Node> nodes = cache.dataset_nodes(2 * page, 2);
      for (std::size_t i = 0; i < x.size(); ++i) x[i] = fnv(x[i], nodes[i / 16][i % 16]);
    }

    std::array<std::uint32_t, 8> mix{};
    std::array<std::uint32_t, 24> ending{};
    for (std::size_t i = 0; i < mix.size(); ++i)
      mix[i] = fnv(fnv(fnv(x[4 * i], x[4 * i + 1]), x[4 * i + 2]), x[4 * i + 3]);
    std::ranges::copy(mix, std::ranges::copy(seed, ending.begin()).out);
    return {keccak256(bytes_in(ending)), std::bit_cast<Hash>(mix)};
  }

 private:
  const Parameters& parameters_;
};

}  // namespace

std::unique_ptr<Hasher> make_ethash_hasher(const Algorithm& algorithm) {
  return std::make_unique<EthashHasher>(algorithm);
}

}  // namespace sluice::ethash
