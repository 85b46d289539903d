// Where the scratchpads of a batch lie. The including file gives the type `Unit`, and SCRATCH_UNITS of
// them make one scratchpad. Within each buffer:
//   STRIDED_INDEX 0   one scratchpad after another
//   STRIDED_INDEX 1   unit by unit, over all hashes of the buffer
//   STRIDED_INDEX 2   chunk by chunk, over the hashes of a work-group
//   MEM_CHUNK         units in a chunk (not the exponent): a power of two, up to SCRATCH_UNITS

// clang-format off
#define SCRATCH_PARAMETERS uint capacity, uint per_buffer,                         \
  global Unit* b0, global Unit* b1, global Unit* b2, global Unit* b3,             \
  global Unit* b4, global Unit* b5, global Unit* b6, global Unit* b7,             \
  global Unit* b8, global Unit* b9, global Unit* b10, global Unit* b11,           \
  global Unit* b12, global Unit* b13, global Unit* b14, global Unit* b15
#define SCRATCH_ARGUMENTS capacity, per_buffer, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b10, b11, b12, b13, b14, b15
// clang-format on

typedef struct {
  global Unit* first;
  uint neighbours;  // Hashes in its buffer.
} Scratchpad;

INLINE global Unit* one_of_four(uint index, global Unit* a, global Unit* b, global Unit* c, global Unit* d) {
  return index & 2 ? (index & 1 ? d : c) : (index & 1 ? b : a);
}

INLINE Scratchpad scratchpad_of(uint hash, SCRATCH_PARAMETERS) {
  const uint buffer = hash / per_buffer;
  const size_t place = hash - buffer * per_buffer;
  Scratchpad pad;
  pad.neighbours = min(per_buffer, capacity - buffer * per_buffer);
  pad.first =
      one_of_four(buffer / 4, one_of_four(buffer, b0, b1, b2, b3), one_of_four(buffer, b4, b5, b6, b7),
                  one_of_four(buffer, b8, b9, b10, b11), one_of_four(buffer, b12, b13, b14, b15));
#if STRIDED_INDEX == 0
  pad.first += place * SCRATCH_UNITS;
#elif STRIDED_INDEX == 1
  pad.first += place;
#else
  pad.first += place / WORKSIZE * WORKSIZE * SCRATCH_UNITS + place % WORKSIZE * MEM_CHUNK;
#endif
  return pad;
}

INLINE global Unit* unit_at(Scratchpad pad, uint index) {
#if STRIDED_INDEX == 0
  return pad.first + index;
#elif STRIDED_INDEX == 1
  return pad.first + (size_t)index * pad.neighbours;
#else
  return pad.first + (index / MEM_CHUNK * (WORKSIZE * MEM_CHUNK) + index % MEM_CHUNK);
#endif
}
