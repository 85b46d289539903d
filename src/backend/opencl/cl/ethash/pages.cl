// The dataset as pages of PAGE_UNITS units. Each work-item has a nonce of its own, and a team mixes its
// members' nonces in turn, so that no Keccak is repeated. Options, beside those of common.cl:
//   TEAM         work-items that read a page together, a unit each; or 1
//   PAGES        in the dataset
//   PARTS        buffers that hold it, rounded up to a power of two
//   PART_PAGES   pages in each, a power of two, if there are several

#include "lanes.cl"
#include "results.cl"

typedef uint4 Unit;

#include "buffers.cl"

typedef struct {
  ulong header[4];
  ulong first_nonce;
} Work;

INLINE Unit load_unit(uint page, uint unit, BUFFER_PARAMETERS) {
#if PARTS == 1
  return b0[page * PAGE_UNITS + unit];
#else
  return buffer_at(page / PART_PAGES % PARTS, BUFFER_ARGUMENTS)[page % PART_PAGES * PAGE_UNITS + unit];
#endif
}
