// The hash is BLAKE3 of the scratchpad. A node of its tree is kept in the first block of its leftmost chunk.

#define CHUNK_UNITS 16
#define CHUNKS (SCRATCH_UNITS / CHUNK_UNITS)

INLINE global uint8* node_at(Scratchpad pad, uint chunk) {
  return (global uint8*)unit_at(pad, chunk * CHUNK_UNITS);
}

// The leaves, for the chunks from `first` to `end`.
KERNEL(LANES) void xelis_digest(SCRATCH_PARAMETERS, uint first, uint end) {
  const Scratchpad pad = scratchpad_of(get_global_id(0) / LANES, SCRATCH_ARGUMENTS);
  for (uint chunk = first + get_global_id(0) % LANES; chunk < end; chunk += LANES) {
    uint8 node = BLAKE3_IV;
#pragma unroll 1
    for (uint block = 0; block < CHUNK_UNITS; ++block) {
      const uint flags = block == 0 ? CHUNK_START : block == CHUNK_UNITS - 1 ? CHUNK_END : 0;
      node = blake3_compress(node, *unit_at(pad, chunk * CHUNK_UNITS + block), chunk, 64, flags).lo;
    }
    *node_at(pad, chunk) = node;
  }
}

KERNEL(1) void xelis_finish(SCRATCH_PARAMETERS, global Results* results, Search search) {
  const Scratchpad pad = scratchpad_of(get_global_id(0), SCRATCH_ARGUMENTS);
  for (uint span = 1; span < CHUNKS; span *= 2) {
    const uint flags = 2 * span < CHUNKS ? PARENT : PARENT | ROOT;
    for (uint left = 0; left + span < CHUNKS; left += 2 * span) {
      const uint16 children = (uint16)(*node_at(pad, left), *node_at(pad, left + span));
      *node_at(pad, left) = blake3_compress(BLAKE3_IV, children, 0, 64, flags).lo;
    }
  }
  const uint8 hash = *node_at(pad, 0);
  report(results, search, get_global_id(0), swap_bytes64(as_ulong(hash.s01)), hash, 0);
}
