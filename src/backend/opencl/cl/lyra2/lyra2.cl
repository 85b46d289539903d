// Lyra2 for Webchain, in four stages that keep the sponge in global memory between launches.
// Options: those of common.cl, with LANES 1 or 4. A layout's unit is one row of the matrix.
// The time cost is only the number of wandering steps that the host asks for.

#include "common.cl"
#include "lanes.cl"
#include "lyra2/sponge.cl"
#include "results.cl"

#define ROWS 16384
#define COLUMNS 4
#define SCRATCH_UNITS ROWS

typedef struct {
  ulong4 lines[3 * COLUMNS];
} Unit;

#include "scratch.cl"

// The earlier row that the setup of `row` revisits.
INLINE uint partner_of(uint row) {
  const uint power = 31 - clz(row);
  const uint window = 1u << power;
  const uint stride = power == 1 ? 1 : power % 2 == 0 ? window / 2 + 1 : window / 2 - 1;
  return row * stride & (window - 1);
}

// The row that a wandering step visits. Steps are counted through all passes.
INLINE uint row_at(uint step) {
  return step * (step / ROWS % 2 == 0 ? ROWS / 2 - 1 : ROWS - 1) % ROWS;
}

INLINE uint row_before(uint step) {
  return step == 0 ? ROWS - 1 : row_at(step - 1);
}

#if LANES == 1 || defined(MALI)
#include "lyra2/cell_steps.cl"
#else
#include "lyra2/row_steps.cl"
#endif

// The sponge after the blocks before the nonce, and the one or two blocks that are left.
typedef struct {
  ulong state[16];
  ulong tail[16];  // With zeros for the nonce.
  ulong first_nonce;
  uint tail_blocks;
  uint nonce_offset;  // In bytes, into the tail.
} Opening;

typedef struct {
  Sponge lanes[LANES];
  ulong drawn_row;
  ulong padding[3];
} Saved;

INLINE uint own_hash(void) {
  return get_global_id(0) / LANES;
}

INLINE global Sponge* own_sponge(global Saved* saved) {
  return &saved[own_hash()].lanes[get_local_id(0) % LANES];
}

INLINE Line line_of(const ulong* words) {
  return own_part((ulong4)(words[0], words[1], words[2], words[3]));
}

KERNEL(LANES) void lyra2_start(SCRATCH_PARAMETERS, global Saved* saved, Opening opening) {
  DECLARE_EXCHANGE(exchange, WORKSIZE * LANES);
  const ulong nonce = opening.first_nonce + own_hash();
  const uint nonce_word = opening.nonce_offset / 8, shift = opening.nonce_offset % 8 * 8;
  ulong state[16], tail[16];
  for (uint i = 0; i < 16; ++i) {
    state[i] = opening.state[i];
    tail[i] = opening.tail[i];
    if (i == nonce_word) tail[i] |= nonce << shift;
    if (i == nonce_word + 1 && shift != 0) tail[i] |= nonce >> (64 - shift);
  }

  Sponge s = {line_of(state), line_of(state + 4), line_of(state + 8), line_of(state + 12)};
  for (uint block = 0; block < opening.tail_blocks; ++block) {
    s.a ^= line_of(tail + 8 * block);
    s.b ^= line_of(tail + 8 * block + 4);
    permute_fully(exchange, &s);
  }

  const Scratchpad matrix = scratchpad_of(own_hash(), SCRATCH_ARGUMENTS);
  for (uint column = 0; column < COLUMNS; ++column) {
    store_cell(unit_at(matrix, 0), COLUMNS - 1 - column, cell_of(&s));
    permute(exchange, &s);
  }
  for (uint column = 0; column < COLUMNS; ++column) {
    const Cell above = load_cell(unit_at(matrix, 0), column);
    take_in(&s, above);
    permute(exchange, &s);
    store_cell(unit_at(matrix, 1), COLUMNS - 1 - column, xor_cells(above, cell_of(&s)));
  }
  *own_sponge(saved) = s;
}

// Step 0 sets up row 2.
KERNEL(LANES) void lyra2_set_up(SCRATCH_PARAMETERS, global Saved* saved, uint first, uint end) {
  DECLARE_EXCHANGE(exchange, WORKSIZE * LANES);
  Sponge s = *own_sponge(saved);
  set_up_rows(exchange, &s, scratchpad_of(own_hash(), SCRATCH_ARGUMENTS), first + 2, end + 2);
  *own_sponge(saved) = s;
}

KERNEL(LANES) void lyra2_wander(SCRATCH_PARAMETERS, global Saved* saved, uint first, uint end) {
  DECLARE_EXCHANGE(exchange, WORKSIZE * LANES);
  Sponge s = *own_sponge(saved);
  const uint drawn_row = wander(exchange, &s, scratchpad_of(own_hash(), SCRATCH_ARGUMENTS), first, end);
  *own_sponge(saved) = s;
  if (get_local_id(0) % LANES == 0) saved[own_hash()].drawn_row = drawn_row;
}

KERNEL(LANES)
void lyra2_finish(SCRATCH_PARAMETERS, global Saved* saved, global Results* results, Search search) {
  DECLARE_EXCHANGE(exchange, WORKSIZE * LANES);
  Sponge s = *own_sponge(saved);
  const Scratchpad matrix = scratchpad_of(own_hash(), SCRATCH_ARGUMENTS);
  take_in(&s, load_cell(unit_at(matrix, (uint)saved[own_hash()].drawn_row), 0));
  permute_fully(exchange, &s);
  const ulong4 hash = whole_line(exchange, s.a);
  if (get_local_id(0) % LANES == 0)
    report(results, search, own_hash(), swap_bytes64(hash.x), as_uint8(hash), 0);
}
