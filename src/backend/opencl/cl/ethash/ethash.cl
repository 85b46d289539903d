// Ethash. Its options are those of pages.cl, with a TEAM of 1 or 8.

#define PAGE_UNITS 8

#include "common.cl"
#include "generated.cl"
#include "ethash/node.cl"
#include "ethash/pages.cl"

INLINE uint fold(uint4 x) {
  return FNV(FNV(FNV(x.x, x.y), x.z), x.w);
}

#if TEAM == 1

INLINE void mix_dataset(Exchange exchange, const uint4* seed, uint* mixed, BUFFER_PARAMETERS) {
  uint4 x[8];
#pragma unroll
  for (uint i = 0; i < 8; ++i) x[i] = seed[i % 4];
#pragma unroll 1
  for (uint step = 0; step < 64; ++step) {
    const uint page = FNV(step ^ seed[0].x, word_of(x[step / 4 % 8], step)) % PAGES;
#pragma unroll
    for (uint i = 0; i < 8; ++i) x[i] = FNV(x[i], load_unit(page, i, BUFFER_ARGUMENTS));
  }
#pragma unroll
  for (uint i = 0; i < 8; ++i) mixed[i] = fold(x[i]);
}

#else

// So many hashes at once, to keep enough loads under way.
#define ABREAST 4

// The quarter of `owner`'s seed that this work-item starts from.
INLINE uint4 share_of_seed(Exchange exchange, const uint4* seed, uint owner) {
  uint4 own = 0;
#pragma unroll
  for (uint i = 0; i < 4; ++i) {
    const uint4 quarter = as_uint4(lane_read128(exchange, as_ulong2(seed[i]), owner, TEAM));
    if (get_local_id(0) % 4 == i) own = quarter;
  }
  return own;
}

INLINE void mix_dataset(Exchange exchange, const uint4* seed, uint* mixed, BUFFER_PARAMETERS) {
  const uint lane = get_local_id(0) % TEAM;
#pragma unroll 1
  for (uint first = 0; first < TEAM; first += ABREAST) {
    uint4 x[ABREAST];
    uint salts[ABREAST];
#pragma unroll
    for (uint n = 0; n < ABREAST; ++n) {
      x[n] = share_of_seed(exchange, seed, first + n);
      salts[n] = lane_read(exchange, seed[0].x, first + n, TEAM);
    }
#pragma unroll 1
    for (uint step = 0; step < 64; step += 4) {
#pragma unroll
      for (uint word = 0; word < 4; ++word) {
        uint4 loaded[ABREAST];
#pragma unroll
        for (uint n = 0; n < ABREAST; ++n) {
          const uint page = FNV((step + word) ^ salts[n], word_of(x[n], word)) % PAGES;
          loaded[n] = load_unit(lane_read(exchange, page, step / 4 % TEAM, TEAM), lane, BUFFER_ARGUMENTS);
        }
#pragma unroll
        for (uint n = 0; n < ABREAST; ++n) x[n] = FNV(x[n], loaded[n]);
      }
    }
#pragma unroll
    for (uint n = 0; n < ABREAST; ++n) {
#pragma unroll
      for (uint i = 0; i < 8; ++i) {
        const uint word = lane_read(exchange, fold(x[n]), i, TEAM);
        if (lane == first + n) mixed[i] = word;
      }
    }
  }
}

#endif

KERNEL(1) void search_dataset(BUFFER_PARAMETERS, global Results* results, Work work, Search search) {
  DECLARE_EXCHANGE(exchange, TEAM > 1 ? WORKSIZE : 1);
  ulong state[25] = {work.header[0], work.header[1], work.header[2], work.header[3],
                     work.first_nonce + get_global_id(0)};
  keccak512(state, 5);
  uint4 seed[4];
#pragma unroll
  for (uint i = 0; i < 4; ++i) seed[i] = as_uint4((ulong2)(state[2 * i], state[2 * i + 1]));

  uint mixed[8] = {0};
  mix_dataset(exchange, seed, mixed, BUFFER_ARGUMENTS);

#pragma unroll
  for (uint i = 0; i < 4; ++i) state[8 + i] = upsample(mixed[2 * i + 1], mixed[2 * i]);
  state[12] = 1;
  state[16] = 1ul << 63;
  keccak(state);
  report(results, search, get_global_id(0), swap_bytes64(state[0]),
         as_uint8((ulong4)(state[0], state[1], state[2], state[3])), eight_words(mixed));
}
