// Builds the dataset from the light cache, a node for each work-item. With a TEAM of 4 and not 1, neighbours
// read each parent together, a quarter each, and work on their four nodes at once.

#include "common.cl"
#include "generated.cl"
#include "lanes.cl"
#include "ethash/node.cl"

// Modulo `count`, whose `inverse` is 2^32 / count. For words and for vectors of them.
#define NODE_OF(x) min((x)-mul_hi(x, inverse) * count, (x)-mul_hi(x, inverse) * count - count)

INLINE void hash_node(uint4* x) {
  ulong node[8];
#pragma unroll
  for (uint i = 0; i < 8; ++i) node[i] = as_ulong(i % 2 == 0 ? x[i / 2].lo : x[i / 2].hi);
  keccak512(node, 8);
#pragma unroll
  for (uint i = 0; i < 4; ++i) x[i] = as_uint4((ulong2)(node[2 * i], node[2 * i + 1]));
}

#if TEAM == 1

INLINE void mix_parents(uint4* x, uint index, const global uint4* cache, uint count, uint inverse,
                        uint parents) {
#pragma unroll 1
  for (uint step = 0; step < parents; step += 16) {
#pragma unroll
    for (uint word = 0; word < 16; ++word) {
      const uint pick = FNV(index ^ (step + word), word_of(x[word / 4], word)), parent = NODE_OF(pick);
#pragma unroll
      for (uint i = 0; i < 4; ++i) x[i] = FNV(x[i], cache[4 * parent + i]);
    }
  }
}

#else

// From the four quarters of one node to one quarter of four nodes, and back.
INLINE void transpose(uint4* x, local uint4* team) {
  const uint lane = get_local_id(0) % 4;
#pragma unroll
  for (uint i = 0; i < 4; ++i) team[4 * lane + i] = x[i];
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (uint i = 0; i < 4; ++i) x[i] = team[4 * i + lane];
}

INLINE void mix_parents(Exchange exchange, uint4* x, uint index, const global uint4* cache, uint4 count,
                        uint4 inverse, uint parents) {
  const uint lane = get_local_id(0) % 4;
  const uint4 indices = index - lane + (uint4)(0, 1, 2, 3);
  UNROLL_SHUFFLES_BY_4
  for (uint step = 0; step < (parents & -4); ++step) {  // The mask spares the compiler a remainder loop.
    const uint4 picks = FNV(indices ^ step, column_of(x, step));
    const uint4 chosen = lane_read_words(exchange, NODE_OF(picks), step / 4 % 4, 4);
    uint4 loaded[4];
#pragma unroll
    for (uint i = 0; i < 4; ++i) loaded[i] = cache[4 * word_of(chosen, i) + lane];
#pragma unroll
    for (uint i = 0; i < 4; ++i) x[i] = FNV(x[i], loaded[i]);
  }
}

#endif

// DagSpec describes the parameters. The constants are the cache's nodes, their inverse, and a node's
// parents.
KERNEL(1)
void build_dag(uint4 constants, const global uint4* cache, global uint4* part, uint base, uint first,
               uint end) {
  const uint index = first + get_global_id(0);
  uint4 x[4];
#pragma unroll
  for (uint i = 0; i < 4; ++i) x[i] = cache[index % constants.x * 4 + i];
  x[0].x ^= index;
  hash_node(x);
#if TEAM == 1
  mix_parents(x, index, cache, constants.x, constants.y, constants.z);
#else
  DECLARE_EXCHANGE(exchange, WORKSIZE);
  local uint4 nodes[4 * WORKSIZE];
  local uint4* team = nodes + get_local_id(0) / 4 * 16;
  transpose(x, team);
  mix_parents(exchange, x, index, cache, constants.x, constants.y, constants.z);
  transpose(x, team);
#endif
  hash_node(x);
  if (index >= end) return;
#pragma unroll
  for (uint i = 0; i < 4; ++i) part[(size_t)(index - base) * 4 + i] = x[i];
}
