// Eight work-items fill and absorb a scratchpad, a cell each; a step is one run of eight cells. Options,
// beside those of state.cl and scratch.cl:
//   HEAVY   absorbs twice, and mixes the cells
//   FLOAT   cn/gpu, which fills by Keccak, 64 runs in a step

#include "cryptonight/state.cl"
#include "keccak.cl"
#include "scratch.cl"

#define RUNS (SCRATCH_UNITS / 8)

INLINE Cell mix_run(Exchange exchange, Cell cell) {
  return cell ^ lane_read128(exchange, cell, (get_local_id(0) + 1) % 8, 8);
}

INLINE Cell stir(Exchange exchange, Table table, Cell cell, const Cell* keys) {
#pragma unroll 1
  for (uint round = 0; round < 16; ++round) cell = mix_run(exchange, encrypt(table, cell, keys));
  return cell;
}

#ifdef FLOAT

// Each work-item makes one piece of 32 cells in a step.
KERNEL(16) void cn_fill(SCRATCH_PARAMETERS, global Saved* saved, uint first, uint end) {
  const uint hash = get_global_id(0) / 16;
  const Scratchpad pad = scratchpad_of(hash, SCRATCH_ARGUMENTS);
  for (uint piece = 16 * first + get_local_id(0) % 16; piece < 16 * end; piece += 16) {
    ulong state[25];
    load_state(saved + hash, state);
    state[0] ^= piece;
    for (uint third = 0, cell = 32 * piece; third < 3; ++third) {
      keccak(state);
#pragma unroll
      for (uint i = 0; i < 11; ++i) {
        if (i < 10 || third > 0) *unit_at(pad, cell++) = (Cell)(state[2 * i], state[2 * i + 1]);
      }
    }
  }
}

#else

KERNEL(8) void cn_fill(SCRATCH_PARAMETERS, global Saved* saved, uint first, uint end) {
  DECLARE_TABLE(table);
  const uint hash = get_global_id(0) / 8, lane = get_local_id(0) % 8;
  const Scratchpad pad = scratchpad_of(hash, SCRATCH_ARGUMENTS);
  saved += hash;
  Cell keys[10];
  expand_key(table, saved->state, keys);
  Cell cell = first == 0 ? saved->state[4 + lane] : saved->run[lane];
#ifdef HEAVY
  DECLARE_EXCHANGE(exchange, WORKSIZE * 8);
  if (first == 0) cell = stir(exchange, table, cell, keys);
#endif
#pragma unroll 1
  for (uint run = first; run < end; ++run) *unit_at(pad, 8 * run + lane) = cell = encrypt(table, cell, keys);
  saved->run[lane] = cell;
}

#endif

KERNEL(8) void cn_absorb(SCRATCH_PARAMETERS, global Saved* saved, uint first, uint end) {
#ifdef HEAVY
  DECLARE_EXCHANGE(exchange, WORKSIZE * 8);
#endif
  DECLARE_TABLE(table);
  const uint hash = get_global_id(0) / 8, lane = get_local_id(0) % 8;
  const Scratchpad pad = scratchpad_of(hash, SCRATCH_ARGUMENTS);
  saved += hash;
  Cell keys[10];
  expand_key(table, saved->state + 2, keys);
  Cell cell = saved->state[4 + lane];
#ifndef MALI
  Cell ahead = *unit_at(pad, first % RUNS * 8 + lane);
#endif
#pragma unroll 1
  for (uint run = first; run < end; ++run) {
#ifdef MALI
    // Beside the keys and the tables' addresses, a Mali has no registers for a cell that is read ahead.
    cell ^= *unit_at(pad, run % RUNS * 8 + lane);
#else
    cell ^= ahead;
    ahead = *unit_at(pad, (run + 1) % RUNS * 8 + lane);
    keep_loads_here();
#endif
    cell = encrypt(table, cell, keys);
#ifdef HEAVY
    cell = mix_run(exchange, cell);
#endif
  }
#ifdef HEAVY
  if (end == 2 * RUNS) cell = stir(exchange, table, cell, keys);
#endif
  saved->state[4 + lane] = cell;
}
