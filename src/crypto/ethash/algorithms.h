#pragma once

#include <any>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "crypto/algorithm.h"
#include "crypto/dataset/epoch.h"
#include "crypto/ethash/progpow.h"

namespace sluice::ethash {

// An input is the header's 32 bytes, and then the nonce as it is written: most significant byte first.
struct Parameters {
  EpochRule epochs;
  std::optional<ProgPowRule> progpow;  // Without one, the hash is Ethash's own.

  // The first height that has another program or another DAG. A period may span two epochs.
  std::uint64_t end_of_program(std::uint64_t height) const;
};

inline const Parameters& parameters_of(const Algorithm& algorithm) {
  return std::any_cast<const Parameters&>(algorithm.parameters);
}

// Each algorithm comes with its NAME-mini form, which has a thousandth of the DAG.
std::vector<Algorithm> algorithms();

std::unique_ptr<Hasher> make_progpow_hasher(const Algorithm& algorithm);

}  // namespace sluice::ethash
