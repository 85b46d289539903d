// FishHash. Its options are those of pages.cl, with a TEAM of 1 or 8, and:
//   KARLSEN   1 for KarlsenHashV2

#define PAGE_UNITS 8

#include "common.cl"
#include "generated.cl"

#include "blake3.cl"
#include "ethash/node.cl"
#include "ethash/pages.cl"
#include "guest.cl"

// BLAKE3 of the message, but for its last block, which ends in the nonce.
typedef struct {
  uint chain[8];
  uint block[16];
  ulong first_nonce;
} Opening;

INLINE uint16 seed_of(const Opening* opening, ulong nonce) {
  uint16 block = (uint16)(eight_words(opening->block), eight_words(opening->block + 8));
#if KARLSEN
  block.s23 = as_uint2(nonce);
  return (uint16)(blake3_compress(eight_words(opening->chain), block, 0, 16, CHUNK_END | ROOT).lo, (uint8)0);
#else
  block.sbc = as_uint2(swap_bytes64(nonce));
  return blake3_compress(eight_words(opening->chain), block, 0, 52, CHUNK_END | ROOT);
#endif
}

INLINE uint8 final_hash(uint16 seed, uint8 mixed) {
  const uint16 last_block = (uint16)(mixed, (uint8)0);
#if KARLSEN
  return blake3_compress(BLAKE3_IV, last_block, 0, 32, CHUNK_START | CHUNK_END | ROOT).lo;
#else
  const uint8 chain = blake3_compress(BLAKE3_IV, seed, 0, 64, CHUNK_START).lo;
  return blake3_compress(chain, last_block, 0, 32, CHUNK_END | ROOT).lo;
#endif
}

INLINE uint parity(uint4 x) {
  return x.x ^ x.y ^ x.z ^ x.w;
}

// One unit of a round, from the same unit of three pages.
INLINE uint4 mix_unit(uint4 x, uint3 pages, uint unit, BUFFER_PARAMETERS) {
  const uint4 a = load_unit(pages.x, unit, BUFFER_ARGUMENTS), b = load_unit(pages.y, unit, BUFFER_ARGUMENTS),
              c = load_unit(pages.z, unit, BUFFER_ARGUMENTS);
  return as_uint4(as_ulong2(a) * as_ulong2(FNV(x, b)) + as_ulong2(x ^ c));
}

#if TEAM == 1

INLINE uint8 mix_dataset(uint16 seed, BUFFER_PARAMETERS) {
  uint4 x[8] = {seed.lo.lo, seed.lo.hi, seed.hi.lo, seed.hi.hi,
                seed.lo.lo, seed.lo.hi, seed.hi.lo, seed.hi.hi};
#pragma unroll 1
  for (uint round = 0; round < 32; ++round) {
    const uint3 choices =
        KARLSEN ? (uint3)(parity(x[0] ^ x[3] ^ x[6]), parity(x[1] ^ x[4] ^ x[7]), parity(x[2] ^ x[5]) ^ round)
                : (uint3)(x[0].x, x[1].x, x[2].x);
#pragma unroll
    for (uint i = 0; i < 8; ++i) x[i] = mix_unit(x[i], choices % PAGES, i, BUFFER_ARGUMENTS);
  }
  return (uint8)(fold(x[0]), fold(x[1]), fold(x[2]), fold(x[3]), fold(x[4]), fold(x[5]), fold(x[6]),
                 fold(x[7]));
}

#else

INLINE uint2 read_pair(Exchange exchange, uint2 pair, uint lane) {
  return as_uint2(lane_read64(exchange, as_ulong(pair), lane, TEAM));
}

// A team's seeds and mixes are in local memory. Two hashes run at once, to keep enough loads under way.
INLINE void mix_dataset(Exchange exchange, const local uint4* seeds, local uint* mixes, BUFFER_PARAMETERS) {
  const uint lane = get_local_id(0) % TEAM;
#pragma unroll 1
  for (uint first = 0; first < TEAM; first += 2) {
    uint4 x = seeds[4 * first + lane % 4], y = seeds[4 * first + 4 + lane % 4];
#pragma unroll 1
    for (uint round = 0; round < 32; ++round) {
      // The first three work-items choose a page each.
#if KARLSEN
      const uint2 own = (uint2)(parity(x), parity(y)), third = read_pair(exchange, own, lane + 6);
      const uint2 pages = (own ^ read_pair(exchange, own, lane + 3) ^ (lane == 2 ? round : third)) % PAGES;
#else
      const uint2 pages = (uint2)(x.x, y.x) % PAGES;
#endif
      const uint2 a = read_pair(exchange, pages, 0), b = read_pair(exchange, pages, 1),
                  c = read_pair(exchange, pages, 2);
      x = mix_unit(x, (uint3)(a.x, b.x, c.x), lane, BUFFER_ARGUMENTS);
      y = mix_unit(y, (uint3)(a.y, b.y, c.y), lane, BUFFER_ARGUMENTS);
    }
    mixes[8 * first + lane] = fold(x);
    mixes[8 * first + 8 + lane] = fold(y);
  }
}

#endif

KERNEL(1)
void search_dag(BUFFER_PARAMETERS, global Results* results, Search search, Opening opening GUEST_PARAMETERS) {
  BEGIN_HOST;
#if TEAM == 1
  const uint16 seed = seed_of(&opening, opening.first_nonce + HOST_ID);
  const uint8 hash = final_hash(seed, mix_dataset(seed, BUFFER_ARGUMENTS));
#else
  DECLARE_EXCHANGE(exchange, WORKSIZE);
  local uint16 seeds[WORKSIZE];
  local uint8 mixes[WORKSIZE];
  const uint self = get_local_id(0), team = self - self % TEAM;
  seeds[self] = seed_of(&opening, opening.first_nonce + HOST_ID);
  barrier(CLK_LOCAL_MEM_FENCE);
  mix_dataset(exchange, (local uint4*)(seeds + team), (local uint*)(mixes + team), BUFFER_ARGUMENTS);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint8 hash = final_hash(seeds[self], mixes[self]);
#endif
  report(results, search, HOST_ID, KARLSEN ? as_ulong(hash.s67) : swap_bytes64(as_ulong(hash.s01)), hash, 0);
  END_HOST;
}
