// KawPow. Its options are those of pages.cl, with a TEAM of 1 or 16. The host generates the period's
// program as two macros over the registers `r`: COMPUTE, and MERGE_UNIT for the lane's `unit` of the page.

#define PAGE_UNITS 16
#define KECCAK_800
#define TABLE_WORDS 4096
#define FNV_BASIS 0x811c9dc5

#include "common.cl"
#include "generated.cl"
#include "keccak.cl"
#include "ethash/pages.cl"

#ifdef XSTASH
#define MIXED local
#else
#define MIXED
#endif
constant char FILLER[16] = "rAVENCOINKAWPOW";

INLINE uint fnv1a(uint a, uint b) {
  return (a ^ b) * 0x01000193;
}

// Keccak of the first `count` words and the filler.
INLINE void absorb(uint* state, uint count) {
#pragma unroll
  for (uint i = 10; i < 25; ++i) {
    if (i >= count) state[i] = FILLER[i - count];
  }
  keccak(state);
}

// By KISS99. Its first two words do not depend on the lane.
INLINE void fill_registers(uint* r, uint2 seed, uint lane) {
  uint z = fnv1a(FNV_BASIS, seed.x), w = fnv1a(z, seed.y), s = fnv1a(w, lane), t = fnv1a(s, lane);
#pragma unroll
  for (uint i = 0; i < 32; ++i) {
    z = 36969 * (z & 0xffff) + (z >> 16);
    w = 18000 * (w & 0xffff) + (w >> 16);
    s ^= s << 17;
    s ^= s >> 13;
    s ^= s << 5;
    t = 69069 * t + 1234567;
    r[i] = (((z << 16) + w) ^ t) + s;
  }
}

INLINE uint fold(const uint* r) {
  uint folded = FNV_BASIS;
#pragma unroll
  for (uint i = 0; i < 32; ++i) folded = fnv1a(folded, r[i]);
  return folded;
}

#if TEAM == 1

INLINE void mix_dataset(uint2 seed, uint* mixed, BUFFER_PARAMETERS) {
  const global uint* table = (const global uint*)b0;
  uint lanes[16][32];
#pragma unroll 1
  for (uint lane = 0; lane < 16; ++lane) fill_registers(lanes[lane], seed, lane);
#pragma unroll 1
  for (uint round = 0; round < 64; ++round) {
    const uint page = lanes[round % 16][0] % PAGES;
#pragma unroll 1
    for (uint lane = 0; lane < 16; ++lane) {
      uint* r = lanes[lane];
      const Unit unit = load_unit(page, (lane ^ round) % 16, BUFFER_ARGUMENTS);
      COMPUTE
      MERGE_UNIT
    }
  }
#pragma unroll 1
  for (uint i = 0; i < 8; ++i) mixed[i] = fnv1a(fnv1a(FNV_BASIS, fold(lanes[i])), fold(lanes[i + 8]));
}

#else

INLINE Unit unit_of_round(Exchange exchange, uint round, uint first_register, BUFFER_PARAMETERS) {
  const uint page = lane_read(exchange, first_register % PAGES, round % TEAM, TEAM);
  return load_unit(page, (get_local_id(0) ^ round) % TEAM, BUFFER_ARGUMENTS);
}

INLINE void mix_dataset(Exchange exchange, const local uint* table, uint2 seed, MIXED uint* mixed,
                        BUFFER_PARAMETERS) {
  const uint lane = get_local_id(0) % TEAM;
#pragma unroll 1
  for (uint owner = 0; owner < TEAM; ++owner) {
    uint r[32];
#ifdef XSTASH
    local uint* theirs = mixed + (get_local_id(0) - lane + owner);
    fill_registers(r, (uint2)(theirs[0], theirs[WORKSIZE]), lane);
#else
    fill_registers(r, as_uint2(lane_read64(exchange, as_ulong(seed), owner, TEAM)), lane);
#endif
#ifdef XTOP
#pragma unroll 1
    for (uint round = 0; round < 64; ++round) {
      const Unit unit = unit_of_round(exchange, round, r[0], BUFFER_ARGUMENTS);
      COMPUTE
      MERGE_UNIT
    }
#else
    // Each round's page is on its way while the round computes.
    Unit unit = unit_of_round(exchange, 0, r[0], BUFFER_ARGUMENTS);
#pragma unroll 1
    for (uint round = 1; round < 64; ++round) {
      COMPUTE
      MERGE_UNIT
      unit = unit_of_round(exchange, round, r[0], BUFFER_ARGUMENTS);
      keep_loads_here();
    }
    COMPUTE
    MERGE_UNIT
#endif

    const uint folded = fold(r);
    const uint pair = fnv1a(fnv1a(FNV_BASIS, folded), lane_read(exchange, folded, lane ^ 8, TEAM));
#ifdef XSTASH
    if (lane < 8) theirs[(8 + lane) * WORKSIZE] = pair;
#else
#pragma unroll
    for (uint i = 0; i < 8; ++i) {
      const uint word = lane_read(exchange, pair, i, TEAM);
      if (lane == owner) mixed[i] = word;
    }
#endif
  }
}

#endif

#ifdef XFREE
kernel
#else
KERNEL(1)
#endif
    void
    search_dataset(BUFFER_PARAMETERS, global Results* results, Work work, Search search) {
  uint state[25], mixed[8] = {0};
#pragma unroll
  for (uint i = 0; i < 5; ++i) {
    const ulong words = i < 4 ? work.header[i % 4] : work.first_nonce + get_global_id(0);
    state[2 * i] = (uint)words;
    state[2 * i + 1] = (uint)(words >> 32);
  }
  absorb(state, 10);

#if TEAM == 1
  mix_dataset((uint2)(state[0], state[1]), mixed, BUFFER_ARGUMENTS);
#else
  DECLARE_EXCHANGE(exchange, WORKSIZE);
  local uint table[TABLE_WORDS];
  for (uint i = get_local_id(0); i < TABLE_WORDS; i += WORKSIZE) table[i] = ((const global uint*)b0)[i];
#ifdef XSTASH
  local uint stash[16 * WORKSIZE];
#pragma unroll
  for (uint i = 0; i < 8; ++i) stash[i * WORKSIZE + get_local_id(0)] = state[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  mix_dataset(exchange, table, 0, stash, BUFFER_ARGUMENTS);
  lanes_sync();
#pragma unroll
  for (uint i = 0; i < 8; ++i) {
    state[i] = stash[i * WORKSIZE + get_local_id(0)];
    mixed[i] = stash[(8 + i) * WORKSIZE + get_local_id(0)];
  }
#else
  barrier(CLK_LOCAL_MEM_FENCE);
  mix_dataset(exchange, table, (uint2)(state[0], state[1]), mixed, BUFFER_ARGUMENTS);
#endif
#endif

#pragma unroll
  for (uint i = 0; i < 8; ++i) state[8 + i] = mixed[i];
  absorb(state, 16);
  report(results, search, get_global_id(0), upsample(swap_bytes(state[0]), swap_bytes(state[1])),
         eight_words(state), eight_words(mixed));
}
