// Quantus, one nonce for each work-item.

#include "common.cl"
#include "generated.cl"
#include "results.cl"

#include "quantus/search.cl"

KERNEL(1) void quantus_search(global Results* results, NonceLine line, Search search) {
  if (get_global_id(0) < line.length) search_nonce(results, &line, search, get_global_id(0));
}
