// XelisHash v3: a scratchpad is filled by ChaCha8, walked at random, and digested by BLAKE3.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "crypto/algorithm.h"

namespace sluice::xelis {

// The input, which the coin calls the work, is these fields in a row.
constexpr std::size_t header_bytes = 32, time_bytes = 8, nonce_bytes = 8, extranonce_bytes = 32,
                      key_bytes = 32;
constexpr std::size_t work_bytes = header_bytes + time_bytes + nonce_bytes + extranonce_bytes + key_bytes;

// Values of 64 bits in each half of the scratchpad, and steps in each of the walk's two passes.
constexpr std::uint32_t half_values = 33'984;

std::vector<Algorithm> algorithms();

}  // namespace sluice::xelis
