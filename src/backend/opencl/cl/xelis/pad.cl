// A hash's scratchpad: blocks of 64 bytes to the fill and the digest, and two halves of values to the walk.

typedef uint16 Unit;

#define SCRATCH_UNITS 8496
#define HALF (SCRATCH_UNITS * 4)

#include "scratch.cl"

INLINE global ulong* value_at(Scratchpad pad, uint index) {
#if STRIDED_INDEX == 0
  return (global ulong*)pad.first + index;
#else
  return (global ulong*)unit_at(pad, index / 8) + index % 8;
#endif
}
