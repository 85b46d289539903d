// Builds the dataset from the light cache, a node for each work-item.

#include "common.cl"
#include "generated.cl"
#include "ethash/node.cl"

// TableSpec describes the parameters.
KERNEL(1)
void build_table(uint4 constants, const global ulong2* cache, global ulong2* part, uint base, uint first,
                 uint end) {
  const uint cache_nodes = constants.x, parents = constants.y;
  const uint index = first + get_global_id(0);
  if (index >= end) return;
  ulong node[8];
#pragma unroll
  for (uint i = 0; i < 4; ++i) {
    const ulong2 pair = cache[index % cache_nodes * 4 + i];
    node[2 * i] = pair.x;
    node[2 * i + 1] = pair.y;
  }
  node[0] ^= index;
  keccak512(node, 8);

  uint4 x[4];
#pragma unroll
  for (uint i = 0; i < 4; ++i) x[i] = as_uint4((ulong2)(node[2 * i], node[2 * i + 1]));
#pragma unroll 1
  for (uint step = 0; step < parents; step += 16) {
#pragma unroll
    for (uint word = 0; word < 16; ++word) {
      const uint parent = FNV(index ^ (step + word), word_of(x[word / 4], word)) % cache_nodes;
#pragma unroll
      for (uint i = 0; i < 4; ++i) x[i] = FNV(x[i], as_uint4(cache[4 * parent + i]));
    }
  }

#pragma unroll
  for (uint i = 0; i < 8; ++i) node[i] = as_ulong(i % 2 == 0 ? x[i / 2].lo : x[i / 2].hi);
  keccak512(node, 8);
#pragma unroll
  for (uint i = 0; i < 4; ++i) part[(size_t)(index - base) * 4 + i] = (ulong2)(node[2 * i], node[2 * i + 1]);
}
