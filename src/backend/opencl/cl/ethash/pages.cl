// The dataset as pages of PAGE_UNITS units. Each work-item has a nonce of its own, and a team mixes its
// members' nonces in turn, so that no Keccak is repeated. Options, beside those of dag.cl:
//   TEAM         work-items that read a page together, a unit each; or 1
//   PAGES        in the dataset

#include "lanes.cl"
#include "results.cl"

typedef uint4 Unit;

#include "dag.cl"

typedef struct {
  ulong header[4];
  ulong first_nonce;
} Work;

INLINE Unit load_unit(uint page, uint unit, BUFFER_PARAMETERS) {
  return read_unit(dag_item(page, PAGE_UNITS, BUFFER_ARGUMENTS) + unit);
}

// The same, in fewer instructions where `unit` is not the same from one load to the next.
INLINE Unit load_changing_unit(uint page, uint unit, BUFFER_PARAMETERS) {
#if PARTS == 1 && PAGES <= 0xffffffff / PAGE_UNITS
  return read_unit(b0 + (page * PAGE_UNITS + unit));
#else
  return load_unit(page, unit, BUFFER_ARGUMENTS);
#endif
}
