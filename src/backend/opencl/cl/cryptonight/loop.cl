// CryptoNight's main loop. A step is one iteration. Options, beside those of state.cl:
//   BASE         0, 1, 2, 3 for cn/r, or 4 for cn/gpu
//   TEAM         work-items that share a hash here
//   REACH        the bytes of a scratchpad that the loop visits
//   FEW_REGISTERS  the host has limited them
//   FOLD, REVERSE, CCX, HEAVY, TUBE, XHV   the tweaks

#include "cryptonight/state.cl"
#include "scratch.cl"
#include "cryptonight/arithmetic.cl"

INLINE uint cell_index(ulong address) {
  return (uint)address % REACH / 16;
}

#if BASE <= 1
#include "cryptonight/cell_loop.cl"
#elif BASE <= 3
#include "cryptonight/line_loop.cl"
#else
#include "cryptonight/float_loop.cl"
#endif

// NVIDIA's assembler ignores a limit on registers where a kernel requires a size of work-group.
#ifdef FEW_REGISTERS
#define LOOP_KERNEL kernel
#else
#define LOOP_KERNEL KERNEL(TEAM)
#endif

LOOP_KERNEL void cn_loop(SCRATCH_PARAMETERS, global Saved* saved, uint first, uint end) {
  DECLARE_EXCHANGE(exchange, TEAM > 1 ? WORKSIZE * TEAM : 1);
  DECLARE_TABLE(table);
  const uint hash = get_global_id(0) / TEAM;
  const Scratchpad pad = scratchpad_of(hash, SCRATCH_ARGUMENTS);
  saved += hash;
  Walk walk = saved->walk;
  if (first == 0) {
    const global Cell* state = saved->state;
    walk.a = state[0] ^ state[2];
    walk.b = state[1] ^ state[3];
    walk.e = state[4] ^ state[5];
    walk.extra = BASE / 2 == 1 ? as_uint4(state[6]) : (uint4)0;  // Bases 2 and R.
    walk.next = BASE == 4 ? (uint)state[0].x >> 8 : walk.a.x;
  }
#pragma unroll 1
  for (uint step = first; step < end; ++step) iterate(exchange, table, pad, &walk);
  if (get_local_id(0) % TEAM == 0) saved->walk = walk;
}
