// The ten rounds of AES that fill and absorb a scratchpad, and their keys.

#include "aes.cl"

// The S-box, on each byte of a word.
INLINE uint substitute(Table table, uint word) {
  return (look_up(table, word, 0) >> 8 & 0xff) | (look_up(table, word, 1) & 0xff00) |
         (look_up(table, word, 2) & 0xff0000) | (look_up(table, word, 3) << 8 & 0xff000000);
}

// The first ten round keys of AES-256.
INLINE void expand_key(Table table, const global Cell* key, Cell* keys) {
  keys[0] = key[0];
  keys[1] = key[1];
  UNROLLED_FOR(n, 2, 10, 1, {
    const uint last = substitute(table, as_uint4(keys[n - 1]).w);
    uint4 words = as_uint4(keys[n - 2]);
    words.x ^= n % 2 == 0 ? rotate(last, 24u) ^ 1u << (n / 2 - 1) : last;
    words.y ^= words.x;
    words.z ^= words.y;
    words.w ^= words.z;
    keys[n] = as_ulong2(words);
  });
}

INLINE Cell encrypt(Table table, Cell cell, const Cell* keys) {
  UNROLLED_FOR(n, 0, 10, 1, cell = aes_round(table, cell, keys[n]));
  return cell;
}
