// Ethash. Its options are those of pages.cl, with a TEAM of 1 or 8.

#define PAGE_UNITS 8

#include "common.cl"
#include "generated.cl"
#include "ethash/node.cl"
#include "ethash/pages.cl"
#include "guest.cl"

#if TEAM == 1

INLINE void mix_dataset(const uint4* seed, uint* mixed, BUFFER_PARAMETERS) {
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

// `team` has four vectors for each member: its seed, which gives way to its mix. Four hashes run at once, to
// keep enough loads under way. A lane has unit `lane ^ n` of hash n, so that the words which choose their
// pages lie in four different lanes, and one remainder serves all.
INLINE void mix_dataset(Exchange exchange, local uint4* team, BUFFER_PARAMETERS) {
  const uint lane = get_local_id(0) % TEAM;
#pragma unroll 1
  for (uint first = 0; first < TEAM; first += 4) {
    local uint4* seeds = team + 4 * first;
    const uint4 salts = (uint4)(seeds[0].x, seeds[4].x, seeds[8].x, seeds[12].x);
    uint4 x[4];
#pragma unroll
    for (uint n = 0; n < 4; ++n) x[n] = seeds[4 * n + (lane ^ n) % 4];
    UNROLL_SHUFFLES_BY_4
    for (uint step = 0; step < 64; ++step) {
      const uint holder = step / 4 % TEAM, hash = holder ^ lane;
      const uint own = FNV(step ^ word_of(salts, hash), word_of(column_of(x, step), hash)) % PAGES;
      const uint4 pages = lanes_read_four(exchange, own, holder ^ (uint4)(0, 1, 2, 3), TEAM);
      uint4 loaded[4];
#pragma unroll
      for (uint n = 0; n < 4; ++n)
        loaded[n] = load_changing_unit(word_of(pages, n), lane ^ n, BUFFER_ARGUMENTS);
#pragma unroll
      for (uint n = 0; n < 4; ++n) x[n] = FNV(x[n], loaded[n]);
    }
#pragma unroll
    for (uint n = 0; n < 4; ++n) ((local uint*)(seeds + 4 * n))[lane ^ n] = fold(x[n]);
  }
}

#endif

KERNEL(1)
void search_dag(BUFFER_PARAMETERS, global Results* results, Search search, Work work GUEST_PARAMETERS) {
  BEGIN_HOST;
  ulong state[25] = {work.header[0], work.header[1], work.header[2], work.header[3],
                     work.first_nonce + HOST_ID};
  keccak512(state, 5);
  uint4 seed[4];
#pragma unroll
  for (uint i = 0; i < 4; ++i) seed[i] = as_uint4((ulong2)(state[2 * i], state[2 * i + 1]));

  uint mixed[8];
#if TEAM == 1
  mix_dataset(seed, mixed, BUFFER_ARGUMENTS);
#else
  DECLARE_EXCHANGE(exchange, WORKSIZE);
  local uint4 parked[4 * WORKSIZE];
  local uint4* own = parked + 4 * get_local_id(0);
#pragma unroll
  for (uint i = 0; i < 4; ++i) own[i] = seed[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  mix_dataset(exchange, own - 4 * (get_local_id(0) % TEAM), BUFFER_ARGUMENTS);
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint i = 0; i < 8; ++i) mixed[i] = ((local uint*)own)[i];
#endif

#pragma unroll
  for (uint i = 0; i < 4; ++i) state[8 + i] = upsample(mixed[2 * i + 1], mixed[2 * i]);
  state[12] = 1;
  state[16] = 1ul << 63;
  keccak(state);
  report(results, search, HOST_ID, swap_bytes64(state[0]),
         as_uint8((ulong4)(state[0], state[1], state[2], state[3])), eight_words(mixed));
  END_HOST;
}
