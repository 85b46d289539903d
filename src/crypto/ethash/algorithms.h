#pragma once

#include <any>
#include <cstdint>
#include <memory>
#include <vector>
#include "crypto/algorithm.h"
#include "crypto/ethash/light_cache.h"

namespace sluice::ethash {

// An input is the header's 32 bytes, and then the nonce as it is written: most significant byte first.
struct Parameters {
  Chain chain = Chain::ravencoin;
  unsigned shrink = 0;
  std::shared_ptr<LightCaches> caches = std::make_shared<LightCaches>();

  Epoch epoch_at(std::uint64_t height) const { return ethash::epoch_at(chain, height, shrink); }
};

inline const Parameters& parameters_of(const Algorithm& algorithm) {
  return std::any_cast<const Parameters&>(algorithm.parameters);
}

std::vector<Algorithm> algorithms();
// The same with a thousandth of the dataset, for tests. No coin uses them.
std::vector<Algorithm> miniatures();

std::unique_ptr<Hasher> make_kawpow_hasher(const Algorithm& algorithm);
std::unique_ptr<Hasher> make_etchash_hasher(const Algorithm& algorithm);

}  // namespace sluice::ethash
