// The four SHA-3 finalists of which one ends a CryptoNight hash. They are written for clarity and not for
// speed, since a hash calls only one of them, once.
#pragma once

#include "base/bytes.h"

namespace sluice::cryptonight {

Hash blake256(ByteView message);
Hash groestl256(ByteView message);
Hash jh256(ByteView message);
Hash skein512_256(ByteView message);

// For JH's bit-sliced form, which the kernels use: 16 bytes for each side of each round, and the first state.
Bytes jh_sliced_constants();
Bytes jh_initial_state();

}  // namespace sluice::cryptonight
