// ProgPoW. The host generates the two paddings, and the period's program as two macros over the registers
// `r`: COMPUTE, and MERGE for the lane's `unit` of the page. Options, beside those of pages.cl with a TEAM of
// 1 or 16:
//   REGISTERS, ROUNDS, ZANO   as in ProgPowRule
//   COPIES                    of the table in local memory: 1, or with NVIDIA_PTX 4 or 8

#define PAGE_UNITS 16
#define KECCAK_800
#define TABLE_WORDS 4096
#define FNV_BASIS 0x811c9dc5

#include "common.cl"
#include "generated.cl"
#include "keccak.cl"
#include "ethash/pages.cl"

INLINE uint fnv1a(uint a, uint b) {
  return (a ^ b) * 0x01000193;
}

INLINE uint rotate_right(uint x, uint bits) {
#ifdef NVIDIA_PTX
  __asm__("shf.r.wrap.b32 %0, %0, %0, %1;" : "+r"(x) : "r"(bits));
  return x;
#else
  return rotate32(x, -bits);
#endif
}

INLINE uint leading_zeros_of_both(uint a, uint b) {
#ifdef NVIDIA_PTX
  __asm__("bfind.u32 %0, %0;" : "+r"(a));
  __asm__("bfind.u32 %0, %0;" : "+r"(b));
  return 62 - a - b;
#else
  return clz(a) + clz(b);
#endif
}

// By KISS99. Its first two words do not depend on the lane.
INLINE void fill_registers(uint* r, uint2 seed, uint lane) {
  uint z = fnv1a(FNV_BASIS, seed.x), w = fnv1a(z, seed.y), s = fnv1a(w, lane), t = fnv1a(s, lane);
#pragma unroll
  for (uint i = 0; i < REGISTERS; ++i) {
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
  for (uint i = 0; i < REGISTERS; ++i) folded = fnv1a(folded, r[i]);
  return folded;
}

#if TEAM == 1

INLINE uint look_up(const global uint* table, uint index) {
  return table[index % TABLE_WORDS];
}

INLINE void mix_dataset(uint2 seed, uint* mixed, BUFFER_PARAMETERS) {
  const global uint* table = (const global uint*)b0;
  uint lanes[16][REGISTERS];
#pragma unroll 1
  for (uint lane = 0; lane < 16; ++lane) fill_registers(lanes[lane], seed, lane);
#pragma unroll 1
  for (uint round = 0; round < ROUNDS; ++round) {
    const uint page = lanes[round % 16][0] % PAGES;
#pragma unroll 1
    for (uint lane = 0; lane < 16; ++lane) {
      uint* r = lanes[lane];
      const Unit unit = load_unit(page, (lane ^ round) % 16, BUFFER_ARGUMENTS);
      COMPUTE(r, table);
      MERGE(r, unit);
    }
  }
#pragma unroll 1
  for (uint i = 0; i < 8; ++i) mixed[i] = fnv1a(fnv1a(FNV_BASIS, fold(lanes[i])), fold(lanes[i + 8]));
}

#else

// Copies are interleaved, so that each has banks of its own, and fewer random reads collide. A dot product
// masks and scales their index, on a unit that the program leaves half idle.
INLINE uint look_up(const local uint* table, uint index) {
#if COPIES == 1
  return table[index % TABLE_WORDS];
#else
  uint address = (size_t)(table + get_local_id(0) % COPIES);
  __asm__("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(address) : "r"(index * 16), "r"(COPIES / 4));
  return *(const local uint*)(size_t)address;
#endif
}

INLINE Unit unit_of_round(Exchange exchange, uint round, uint first_register, BUFFER_PARAMETERS) {
  const uint page = lane_read(exchange, first_register % PAGES, round, TEAM);
  return load_changing_unit(page, (get_local_id(0) ^ round) % TEAM, BUFFER_ARGUMENTS);
}

// `parked` has a column of 16 words for each work-item: its first Keccak's eight, and then its mix. Out of
// the registers, they leave room for more hashes in flight.
INLINE void mix_dataset(Exchange exchange, const local uint* table, local uint* parked, BUFFER_PARAMETERS) {
  const uint lane = get_local_id(0) % TEAM;
#pragma unroll 1
  for (uint owner = 0; owner < TEAM; ++owner) {
    local uint* column = parked + (get_local_id(0) - lane + owner);
    uint r[REGISTERS];
    fill_registers(r, (uint2)(column[0], column[WORKSIZE]), lane);
    // Each round's page is on its way while the round computes.
    Unit unit = unit_of_round(exchange, 0, r[0], BUFFER_ARGUMENTS);
#if COPIES == 1
#pragma unroll 1
#else
#pragma unroll 3
#endif
    for (uint round = 1; round < ROUNDS; ++round) {
      COMPUTE(r, table);
      MERGE(r, unit);
      unit = unit_of_round(exchange, round, r[0], BUFFER_ARGUMENTS);
      keep_loads_here();
    }
    COMPUTE(r, table);
    MERGE(r, unit);

    const uint folded = fold(r);
    const uint pair = fnv1a(fnv1a(FNV_BASIS, folded), lane_read(exchange, folded, lane ^ 8, TEAM));
    if (lane < 8) column[(8 + lane) * WORKSIZE] = pair;
  }
}

#endif

INLINE void set_header(uint* state, Work work) {
#pragma unroll
  for (uint i = 0; i < 8; ++i) state[i] = (uint)(work.header[i / 2] >> i % 2 * 32);
}

// Leaves the seed in the first eight words.
INLINE void first_keccak(uint* state, Work work, ulong nonce) {
  set_header(state, work);
  state[8] = (uint)nonce;
  state[9] = (uint)(nonce >> 32);
#pragma unroll
  for (uint i = 10; i < 25; ++i) state[i] = FIRST_PADDING[i - 10];
  keccak(state);
#if ZANO
  const uint low = swap_bytes(state[1]);
  state[1] = swap_bytes(state[0]);
  state[0] = low;
#endif
}

// The mix follows the seed in `state`.
INLINE void finish(uint* state, Work work, global Results* results, Search search, uint index) {
  const uint8 mixed = eight_words(state + 8);
#pragma unroll
  for (uint i = 16; i < 25; ++i) state[i] = LAST_PADDING[i - 16];
#if ZANO
#pragma unroll
  for (uint i = 17; i >= 8; --i) state[i] = state[i >= 10 ? i - 2 : i - 8];
  set_header(state, work);
#endif
  keccak(state);
  report(results, search, index, upsample(swap_bytes(state[0]), swap_bytes(state[1])), eight_words(state),
         mixed);
}

KERNEL(1) void search_dag(BUFFER_PARAMETERS, global Results* results, Search search, Work work) {
  uint state[25];
#if TEAM == 1
  first_keccak(state, work, work.first_nonce + get_global_id(0));
  mix_dataset((uint2)(state[0], state[1]), state + 8, BUFFER_ARGUMENTS);
  finish(state, work, results, search, get_global_id(0));
#else
  DECLARE_EXCHANGE(exchange, WORKSIZE);
  local uint table[COPIES * TABLE_WORDS], parked[16 * WORKSIZE];
  for (uint i = get_local_id(0); i < COPIES * TABLE_WORDS; i += WORKSIZE)
    table[i] = ((const global uint*)b0)[i / COPIES];
  barrier(CLK_LOCAL_MEM_FENCE);

  // A group with copies leaves no room for another to overlap its Keccaks. So it takes several turns, over
  // which its warps drift apart.
  uint first = get_group_id(0) * WORKSIZE;
#pragma unroll 1
  do {
    const uint index = first + get_local_id(0);
    first_keccak(state, work, work.first_nonce + index);
#pragma unroll
    for (uint i = 0; i < 8; ++i) parked[i * WORKSIZE + get_local_id(0)] = state[i];
    lanes_sync();
    mix_dataset(exchange, table, parked, BUFFER_ARGUMENTS);
    lanes_sync();
#pragma unroll
    for (uint i = 0; i < 16; ++i) state[i] = parked[i * WORKSIZE + get_local_id(0)];
    finish(state, work, results, search, index);
    first += get_global_size(0);
  } while (COPIES > 1 && first < search.count);
#endif
}
