#pragma once

#include <array>
#include <cstdint>

#include "base/bytes.h"

namespace sluice::blake3 {

// With no key. The 64 bytes begin with the usual digest of 32.
std::array<std::uint8_t, 64> long_hash(ByteView message);
Hash hash(ByteView message);

// The chaining value after whole blocks that begin a message, and do not end its first chunk.
std::array<std::uint32_t, 8> chain_after(ByteView blocks);

}  // namespace sluice::blake3
