// A DAG of the type `Unit`, which may span buffers. DagShape sets the options:
//   PARTS        buffers that hold it, rounded up to a power of two
//   PART_BYTES   in each, a power of two, if there are several

#include "buffers.cl"

// Where an item begins, if the DAG is read as items of so many `units`: a constant, and a power of two.
INLINE const global Unit* dag_item(uint index, uint units, BUFFER_PARAMETERS) {
#if PARTS == 1
  return b0 + (size_t)index * units;
#else
  const uint per_part = PART_BYTES / (units * sizeof(Unit));
  return buffer_at(index / per_part % PARTS, BUFFER_ARGUMENTS) + (size_t)(index % per_part) * units;
#endif
}

// A compiler that is not built on Clang gets an ordinary load.
INLINE Unit read_unit(const global Unit* unit) {
#if defined(NONTEMPORAL) && defined(__clang__)
  return __builtin_nontemporal_load(unit);
#else
  return *unit;
#endif
}
