// Where the scratchpads of a batch lie. The including file gives the type `Unit`, and SCRATCH_UNITS of
// them make one scratchpad. Within each buffer:
//   STRIDED_INDEX 0   one scratchpad after another
//   STRIDED_INDEX 1   unit by unit, over all hashes of the buffer
//   STRIDED_INDEX 2   chunk by chunk, over the hashes of a work-group
//   MEM_CHUNK         units in a chunk (not the exponent): a power of two, up to SCRATCH_UNITS

#include "buffers.cl"

#define SCRATCH_PARAMETERS uint capacity, uint per_buffer, BUFFER_PARAMETERS
#define SCRATCH_ARGUMENTS capacity, per_buffer, BUFFER_ARGUMENTS

typedef struct {
  global Unit* first;
  uint neighbours;  // Hashes in its buffer.
} Scratchpad;

INLINE Scratchpad scratchpad_of(uint hash, SCRATCH_PARAMETERS) {
  const uint buffer = hash / per_buffer;
  const size_t place = hash - buffer * per_buffer;
  Scratchpad pad;
  pad.neighbours = min(per_buffer, capacity - buffer * per_buffer);
  pad.first = buffer_at(buffer, BUFFER_ARGUMENTS);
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
