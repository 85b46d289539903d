#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/bytes.h"
#include "crypto/square.h"

namespace sluice::blake2b {

using Words = std::array<std::uint64_t, 16>;

// `message` is in the order in which this round takes it.
constexpr void mix_round(Words& state, const Words& message) {
  mix_square(state, [&](auto& a, auto& b, auto& c, auto& d, std::size_t number) {
    a += b + message[2 * number];
    d = std::rotr(d ^ a, 32);
    c += d;
    b = std::rotr(b ^ c, 24);
    a += b + message[2 * number + 1];
    d = std::rotr(d ^ a, 16);
    c += d;
    b = std::rotr(b ^ c, 63);
  });
}

// With no key, and a digest of 32 bytes. OpenSSL before 3.2 has only that of 64.
Hash hash(ByteView message);

}  // namespace sluice::blake2b
