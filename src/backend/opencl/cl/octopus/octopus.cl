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

// Both have `evaluate`, which turns the room's coefficients into values, and `mix_dataset`, which turns a
// work-item's seed into its mix.
#if TEAM == 1
#include "octopus/plain.cl"
#else
#include "octopus/teams.cl"
#include "octopus/transforms.cl"
#endif

// The work-items begin at the multiple of 32 below the first nonce.
KERNEL(1)
void search_dag(BUFFER_PARAMETERS, global Results* results, Search search, const global int4* tables,
                Work work) {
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
  evaluate(tables, room, (local int*)shelf);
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
