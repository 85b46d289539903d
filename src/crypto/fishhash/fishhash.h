// Iron Fish's FishHash, and Karlsen's variant of it. An input is a header, then the nonce, big-endian.
#pragma once

#include <vector>

#include "crypto/algorithm.h"
#include "crypto/dataset/epoch.h"

namespace sluice::fishhash {

struct Parameters {
  ethash::Epoch dataset;  // FishHash has only this one DAG. A row is two of its nodes.
  bool is_karlsen = false;
};

const Parameters& parameters_of(const Algorithm& algorithm);

// The message that BLAKE3 hashes into the seed. Its last 8 bytes are the nonce.
Bytes message_of(const Parameters& parameters, ByteView input);

std::vector<Algorithm> algorithms();

}  // namespace sluice::fishhash
