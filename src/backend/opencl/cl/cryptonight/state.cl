// What CryptoNight's programs share: ends.cl, sweeps.cl, and loop.cl, which is its main loop.
// Options, beside those of common.cl:
//   AES_COPIES      see aes.cl

#include "common.cl"
#include "generated.cl"
#include "lanes.cl"

typedef ulong2 Cell;
typedef Cell Unit;

#include "cryptonight/aes.cl"

// The main loop's variables.
typedef struct {
  Cell a, b, e;
  uint4 extra;  // Base 2: the division and the root. cn/r: four registers. cn/ccx and cn/gpu: four floats.
  ulong salt;   // Of base 1.
  ulong next;   // The address to visit.
} Walk;

// A hash between two launches.
typedef struct {
  Cell state[13];  // Keccak's 25 words.
  Cell run[8];     // The cells that fill or absorb.
  Walk walk;
} Saved;

INLINE void load_state(const global Saved* saved, ulong* state) {
#pragma unroll
  for (uint i = 0; i < 25; ++i) state[i] = ((const global ulong*)saved->state)[i];
}
