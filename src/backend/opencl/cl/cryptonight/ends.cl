// A hash's first and last step. They touch no scratchpad, so that variants share this program, which is the
// slowest to compile. With FLOAT it is cn/gpu's, which has no final hash.

#include "cryptonight/state.cl"
#include "keccak.cl"
#include "results.cl"

// The padded input. Its nonce, the batch's first, is bytes 39 to 42.
typedef struct {
  ulong words[3 * 17];
  ulong blocks;
} Message;

INLINE void store_state(global Saved* saved, const ulong* state) {
#pragma unroll
  for (uint i = 0; i < 25; ++i) ((global ulong*)saved->state)[i] = state[i];
}

KERNEL(1) void cn_start(global Saved* saved, Message message) {
  saved += get_global_id(0);
  const uint nonce = (uint)(message.words[4] >> 56 | message.words[5] << 8) + (uint)get_global_id(0);
  ulong state[25] = {0};
  for (uint block = 0; block < message.blocks; ++block) {
#pragma unroll
    for (uint i = 0; i < 17; ++i) {
      // Mesa 22 crashes on a variable index into an argument.
      const ulong first = message.words[i], second = message.words[17 + i], third = message.words[34 + i];
      state[i] ^= block == 0 ? first : block == 1 ? second : third;
    }
    if (block == 0) {
      state[4] = (state[4] & ~0ul >> 8) | (ulong)nonce << 56;
      state[5] = (state[5] & ~0ul << 24) | nonce >> 8;
    }
    keccak(state);
  }
  store_state(saved, state);
  saved->walk.salt = state[24] ^ upsample(nonce, (uint)(message.words[4] >> 24));
}

#ifndef FLOAT
#include "cryptonight/final_hashes.cl"
#endif

KERNEL(1) void cn_finish(global Saved* saved, global Results* results, Search search) {
#ifndef FLOAT
  DECLARE_TABLE(table);
#endif
  saved += get_global_id(0);
  ulong state[25];
  load_state(saved, state);
  keccak(state);
#ifdef FLOAT
  const ulong4 hash = (ulong4)(state[0], state[1], state[2], state[3]);
#else
  store_state(saved, state);
  const ulong4 hash = final_hash(table, (const global ulong*)saved->state);
#endif
  report(results, search, get_global_id(0), hash.w, as_uint8(hash), 0);
}
