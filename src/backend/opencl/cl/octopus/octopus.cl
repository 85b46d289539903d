// Octopus. Each 32 work-items evaluate their polynomial together, and then each has a nonce of its own. The
// options are those of pages.cl. With a TEAM of 1 all is done plainly, and with 8 by transforms and in teams.

#define PAGE_UNITS 16

#include "common.cl"
#include "generated.cl"
#include "ethash/node.cl"
#include "ethash/pages.cl"
#include "octopus/modular.cl"

// Each 32 work-items have a room in local memory: 32 rows, with a gap that spreads a column over the banks.
#define ROOM_ROW 36
#define LANE ((uint)get_local_id(0) % 32)

INLINE void room_sync(void) {
#ifdef NVIDIA_PTX
  lanes_sync();
#else
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

// SipHash's round.
INLINE ulong4 sip(ulong4 v) {
  v.xz += v.yw;
  v.yw = (ulong2)(rotate64(v.y, 13), rotate64(v.w, 16)) ^ v.xz;
  v.xz = (ulong2)(rotate64(v.x, 32), v.z) + v.wy;
  v.yw = (ulong2)(rotate64(v.y, 17), rotate64(v.w, 21)) ^ v.zx;
  v.z = rotate64(v.z, 32);
  return v;
}

// Coefficient 32 * i + lane goes to that lane of row i.
INLINE void draw_coefficients(ulong4 v, ulong nonce, local uint* room) {
  v.w ^= nonce;
  v = sip(sip(v)) ^ (ulong4)(nonce, 0, 0xff, 0);
#pragma unroll 1
  for (uint i = 0; i < 4; ++i) v = sip(v);
#pragma unroll 1
  for (uint i = 0; i < 32; ++i) {
    v = sip(v);
    room[ROOM_ROW * i + LANE] = (uint)(v.x ^ v.y ^ v.z ^ v.w) % MODULUS;
  }
}

#if TEAM == 1

// In place, by Horner's rule. The table holds the points.
INLINE void evaluate_room(const global int4* table, local uint* room, local int* shelf) {
  int values[32] = {0};
  room_sync();
#pragma unroll 1
  for (uint j = 1024; j-- > 0;) {
    const int coefficient = room[j / 32 * ROOM_ROW + j % 32];
#pragma unroll
    for (uint i = 0; i < 32; ++i)
      values[i] = times(values[i], word_of(as_uint4(table[i / 4 * 32 + LANE]), i)) + coefficient;
  }
  room_sync();
#pragma unroll
  for (uint i = 0; i < 32; ++i) room[ROOM_ROW * i + LANE] = (uint)(values[i] + MODULUS) % MODULUS;
}

INLINE void mix_dataset(Exchange exchange, const local uint* salts, local uint16* seeds, BUFFER_PARAMETERS) {
  uint4 x[16];
#pragma unroll
  for (uint i = 0; i < 16; ++i) x[i] = ((local uint4*)seeds)[i % 4];
#pragma unroll 1
  for (uint step = 0; step < 32; ++step) {
    uint4 chooser = x[0];
#pragma unroll
    for (uint i = 1; i < 8; ++i) chooser = step / 4 == i ? x[i] : chooser;
    const uint page = (salts[ROOM_ROW * step] ^ word_of(chooser, step)) % PAGES;
#pragma unroll
    for (uint i = 0; i < 16; ++i) x[i] = FNV(x[i], load_unit(page, i, BUFFER_ARGUMENTS));
  }
#pragma unroll
  for (uint i = 0; i < 8; ++i) ((local uint*)seeds)[i] = FNV(fold(x[i]), fold(x[i + 8]));
}

#else

#include "octopus/transforms.cl"

INLINE void evaluate_room(const global int4* tables, local uint* room, local int* shelf) {
  int v[32];
#pragma unroll
  for (uint i = 0; i < 32; ++i) v[i] = room[ROOM_ROW * i + LANE];
  evaluate(v, tables, room, shelf);
#pragma unroll
  for (uint i = 0; i < 32; ++i) room[ROOM_ROW * i + LANE] = v[i];
}

// A work-item has one unit in each half of a page. Four hashes run at once, to keep enough loads under way.
INLINE void mix_dataset(Exchange exchange, const local uint* salts, local uint16* seeds, BUFFER_PARAMETERS) {
  const uint lane = LANE % TEAM;
  salts -= lane, seeds -= lane;  // To those of the team's first hash.
#pragma unroll 1
  for (uint first = 0; first < TEAM; first += 4) {
    uint4 low[4], high[4];
#pragma unroll
    for (uint n = 0; n < 4; ++n) low[n] = high[n] = ((local uint4*)(seeds + first + n))[lane % 4];
    UNROLL_SHUFFLES_BY_4
    for (uint step = 0; step < 32; ++step) {
      const uint4 own =
          (*(const local uint4*)(salts + first + ROOM_ROW * step) ^ column_of(low, step)) % PAGES;
      const uint4 pages = lane_read_words(exchange, own, step / 4, TEAM);
      uint8 loaded[4];
#pragma unroll
      for (uint n = 0; n < 4; ++n) {
        loaded[n] = (uint8)(load_unit(word_of(pages, n), lane, BUFFER_ARGUMENTS),
                            load_unit(word_of(pages, n), lane + TEAM, BUFFER_ARGUMENTS));
      }
#pragma unroll
      for (uint n = 0; n < 4; ++n) low[n] = FNV(low[n], loaded[n].lo), high[n] = FNV(high[n], loaded[n].hi);
    }
#pragma unroll
    for (uint n = 0; n < 4; ++n) ((local uint*)(seeds + first + n))[lane] = FNV(fold(low[n]), fold(high[n]));
  }
}

#endif

// The work-items begin at the multiple of 32 below the first nonce.
KERNEL(1)
void search_dataset(BUFFER_PARAMETERS, global Results* results, const global int4* tables, Work work,
                    Search search) {
  DECLARE_EXCHANGE(exchange, WORKSIZE);
  local uint4 rooms[WORKSIZE / 32][32 * ROOM_ROW / 4];
  local uint16 shelves[WORKSIZE / 32][64];  // For the polynomial, and then for the seeds.
  local uint* room = (local uint*)rooms[get_local_id(0) / 32];
  local uint* column = room + LANE;
  local uint16* shelf = shelves[get_local_id(0) / 32];
  local uint16* seed = shelf + LANE;

  ulong state[25] = {work.header[0], work.header[1], work.header[2], work.header[3]};
  draw_coefficients((ulong4)(state[0], state[1], state[2], state[3]),
                    (work.first_nonce & ~31ul) + get_global_id(0), room);
  evaluate_room(tables, room, (local int*)shelf);
  room_sync();

#pragma unroll 4
  for (uint i = 0; i < 32; ++i) state[4] = FNV(state[4], column[ROOM_ROW * i]);
  keccak512(state, 5);
  *seed = as_uint16((ulong8)(state[0], state[1], state[2], state[3], state[4], state[5], state[6], state[7]));

  // Each value becomes a salt: all that its step needs to choose a page, beside one word of the mix.
#pragma unroll 4
  for (uint i = 0; i < 32; ++i) column[ROOM_ROW * i] = FNV((uint)state[0] ^ i ^ column[ROOM_ROW * i], 0);
  room_sync();
  mix_dataset(exchange, column, seed, BUFFER_ARGUMENTS);
  room_sync();

  // The mix has taken the seed's place.
#pragma unroll
  for (uint i = 0; i < 4; ++i) state[8 + i] = as_ulong(vload2(i, (local uint*)seed));
  state[12] = 1;
  state[16] = 1ul << 63;
  keccak(state);
  report(results, search, get_global_id(0) - work.first_nonce % 32, swap_bytes64(state[0]),
         as_uint8((ulong4)(state[0], state[1], state[2], state[3])), 0);
}
