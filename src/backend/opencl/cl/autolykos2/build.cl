// Builds the table of one height, which is the first of the constants.

#include "common.cl"
#include "autolykos2/row.cl"

// The rows from `first` to `end`, in a buffer that starts with row `base`.
KERNEL(1) void build_dag(uint4 constants, global Number* part, uint base, uint first, uint end) {
  const uint index = first + get_global_id(0);
  if (index < end) part[index - base] = make_row(index, constants.x);
}
