// What CryptoNight's two programs share. ends.cl begins and ends a hash, and loop.cl is its main loop.
// Options, beside those of common.cl:
//   SCRATCH_UNITS   cells of 16 bytes in a scratchpad
//   AES_COPIES      see aes.cl

#include "common.cl"
#include "generated.cl"
#include "lanes.cl"

typedef ulong2 Cell;
typedef Cell Unit;

#include "cryptonight/aes.cl"
#include "scratch.cl"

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
