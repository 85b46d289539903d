// BLAKE-256, Groestl-256, JH-256 and Skein-512-256, each of exactly Keccak's 25 words.

// A word of the message with its padding: 0x80, zeros, and a big-endian number as word `last`.
INLINE ulong padded_word(const global ulong* message, uint index, uint last, ulong number) {
  return index < 25 ? message[index] : index == 25 ? 0x80 : index == last ? swap_bytes64(number) : 0;
}

#include "cryptonight/blake.cl"
#include "cryptonight/groestl.cl"
#include "cryptonight/jh.cl"
#include "cryptonight/skein.cl"

INLINE ulong4 final_hash(Table table, const global ulong* message) {
  switch (message[0] % 4) {
    case 0:
      return blake256(message);
    case 1:
      return groestl256(table, message);
    case 2:
      return jh256(message);
    default:
      return skein512_256(message);
  }
}
