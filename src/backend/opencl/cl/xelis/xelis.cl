// XelisHash v3 fills a scratchpad of 531 KiB, walks it, and digests it. Options, beside those of common.cl:
//   LANES        work-items that share a hash's fill and its digest. One work-item makes the walk
//   READ_AHEAD   defined to let the steps of the walk overlap

#define AES_COPIES 0  // A hash has only two rounds.

// clang-format off
#include "common.cl"
#include "generated.cl"
#include "aes.cl"
#include "blake3.cl"
#include "lanes.cl"
#include "results.cl"
#include "guest.cl"
#include "xelis/pad.cl"
#include "xelis/walk.cl"
#ifndef GUEST  // Only the walk has guests.
#include "xelis/fill.cl"
#include "xelis/digest.cl"
#endif
// clang-format on
