#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/bytes.h"
#include "crypto/words.h"

namespace sluice::blake2b {

using Words = std::array<std::uint64_t, 16>;

constexpr std::array<std::uint64_t, 8> iv{0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                          0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                          0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
// Each round's order of the message, a hex digit for each word. The first BLAKE has them too.
constexpr std::array<std::uint64_t, 10> orders{
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
    0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

constexpr std::size_t message_index(std::size_t round, std::size_t place) {
  return orders[round % 10] >> (60 - 4 * place) & 15;
}

constexpr void mix_round(Words& state, const Words& message) {
  mix_square<32, 24, 16, 63>(state, message);
}

// BLAKE2b-256 with no key. OpenSSL before 3.2 has only BLAKE2b-512.
Hash hash(ByteView message);
// The static builds have no BLAKE2b in their OpenSSL.
Hash first_half_of_hash_512(ByteView message);

}  // namespace sluice::blake2b
