// SHA-256d of a block header, VECTORS nonces for each work-item. Options, beside those of common.cl:
//   UNROLLED   the kernel "unrolled", which sifts the nonces first, and hashes in full only what remains

#include "common.cl"
#include "generated.cl"
#include "results.cl"
#include "sha256d/rounds.cl"

// It begins with `Midstate` of crypto/sha256d/sha256d.h.
typedef struct {
  uint after_block[8];
  uint after_rounds[8];
  uint words[20];
  uint first_nonce;
  uint one;
  uint other_one;  // For sums with a literal, which need it in a register.
} Header;

// The block that holds a first hash, whose words are in place.
INLINE void pad_hash(Word* w) {
#pragma unroll
  for (uint i = 8; i < 16; ++i) w[i] = i == 8 ? 0x80000000 : i == 15 ? 256 : 0;
}

// Sixteen rounds of code serve all 128.
INLINE void hash_in_full(const Header* header, Word nonce, Word* hash) {
  Word w[16], state[8];
#pragma unroll
  for (uint i = 0; i < 16; ++i) w[i] = i == 3 ? nonce : (Word)header->words[i];
#pragma unroll
  for (uint i = 0; i < 8; ++i) hash[i] = state[i] = header->after_block[i];
#pragma unroll 1
  for (uint first = 0; first < 128; first += 16) {
    if (first == 64) {
#pragma unroll
      for (uint i = 0; i < 8; ++i) {
        w[i] = hash[i] + state[i];
        hash[i] = state[i] = SHA_START[i];
      }
      pad_hash(w);
    }
#pragma unroll
    for (uint n = 0; n < 16; ++n) {
      if (first % 64 > 0) extend(w, n + 16, ~0ul, 1);
      mix_round(state, n, w[n] + SHA_CONSTANTS[first % 64 + n], 1);
    }
  }
#pragma unroll
  for (uint i = 0; i < 8; ++i) hash[i] += state[i];
}

#ifdef UNROLLED

INLINE Word with_constant(const Word* w, uint n, ulong varying, uint one) {
  return varying >> n & 1 ? add(w[n % 16], SHA_CONSTANTS[n], one) : w[n % 16] + SHA_CONSTANTS[n];
}

// The hash's last word. The host has made the first four rounds, and the last three do not change it.
INLINE Word last_word(const Header* header, Word nonce) {
  const ulong first_varying = ~0ul << 18 | 1 << 3, second_varying = ~0ul << 16 | 0xff;
  const uint one = header->one;
  Word w[16], state[8];
#pragma unroll
  for (uint i = 0; i < 16; ++i)
    w[i] = i < 4 ? header->words[16 + i] : i == 4 ? 0x80000000 : i == 15 ? 640 : 0;
#pragma unroll
  for (uint i = 0; i < 8; ++i) state[(i + 4) % 8] = header->after_rounds[i];
  state[0] += nonce;
  state[4] += nonce;
  w[2] += sigma0(nonce);
  w[3] += nonce;
#pragma unroll
  for (uint n = 4; n < 64; ++n) {
    if (n >= 20) extend(w, n, first_varying, one);
    mix_round(state, n, with_constant(w, n, first_varying, header->other_one), one);
  }

#pragma unroll
  for (uint i = 0; i < 8; ++i) {
    w[i] = add(state[i], header->after_block[i], one);
    state[i] = SHA_START[i];
  }
  pad_hash(w);
#pragma unroll
  for (uint n = 0; n < 61; ++n) {
    if (n >= 16) extend(w, n, second_varying, one);
    mix_round(state, n, with_constant(w, n, second_varying, header->other_one), one);
  }
  return state[7] + SHA_START[7];
}

#endif

KERNEL(1) void sha256d_search(global Results* results, Header header, Search search) {
  const uint first = get_global_id(0) * VECTORS;
  Parts nonces;
#pragma unroll
  for (uint i = 0; i < VECTORS; ++i) nonces.parts[i] = swap_bytes(header.first_nonce + first + i);

#ifdef UNROLLED
  const Parts last = {last_word(&header, nonces.word)};
  bool is_wanted = search.probe - first < VECTORS;
#pragma unroll
  for (uint i = 0; i < VECTORS; ++i) is_wanted |= swap_bytes(last.parts[i]) <= (uint)(search.target >> 32);
  if (!is_wanted) return;
#endif

  Word words[8];
  hash_in_full(&header, nonces.word, words);
#ifdef UNROLLED
  words[7] = last.word;  // So that a probe checks the sieve too.
#endif
#pragma unroll
  for (uint i = 0; i < VECTORS; ++i) {
    uint hash[8];
#pragma unroll
    for (uint n = 0; n < 8; ++n) {
      const Parts word = {words[n]};
      hash[n] = swap_bytes(word.parts[i]);
    }
    report(results, search, first + i, upsample(hash[7], hash[6]), vload8(0, hash), 0);
  }
}
