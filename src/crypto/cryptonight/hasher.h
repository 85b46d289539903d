#pragma once

#include "crypto/algorithm.h"

namespace sluice::cryptonight {

std::unique_ptr<Hasher> make_hasher(const Algorithm& algorithm);

}  // namespace sluice::cryptonight
