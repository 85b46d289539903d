// Lyra2's sponge: sixteen words as four lines of four, of which the first three are a cell.
// With LANES=4 each work-item holds one word of each line, and so one mix of each half round.
// With LANES=1 it holds whole lines, as vectors.

#define LINE_WORDS (4 / LANES)
#include "blake2b_mix.cl"

typedef struct {
  Line a, b, c;
} Cell;

typedef Square Sponge;

#if LANES == 1

INLINE Line own_part(ulong4 line) {
  return line;
}

INLINE ulong4 whole_line(Exchange exchange, Line line) {
  return line;
}

INLINE uint first_word(Exchange exchange, Line line) {
  return (uint)line.x;
}

INLINE void to_diagonals(Exchange exchange, Sponge* s) {
  s->a = s->a.wxyz;
  s->c = s->c.yzwx;
  s->d = s->d.zwxy;
}

INLINE void to_columns(Exchange exchange, Sponge* s) {
  s->a = s->a.yzwx;
  s->c = s->c.wxyz;
  s->d = s->d.zwxy;
}

// The sponge's cell with every word moved up one place.
INLINE Cell turned(Exchange exchange, const Sponge* s) {
  const Cell cell = {(Line)(s->c.w, s->a.xyz), (Line)(s->a.w, s->b.xyz), (Line)(s->b.w, s->c.xyz)};
  return cell;
}

#else

INLINE uint own_lane(void) {
  return get_local_id(0) % 4;
}

INLINE Line own_part(ulong4 line) {
  const ulong2 pair = own_lane() & 2 ? line.hi : line.lo;
  return own_lane() & 1 ? pair.y : pair.x;
}

// True for lane 0 alone.
INLINE ulong4 whole_line(Exchange exchange, Line line) {
  return (ulong4)(line, lanes_gather(exchange, (ulong3)line, (uint3)(1, 2, 3), 4));
}

INLINE uint first_word(Exchange exchange, Line line) {
  return lane_read(exchange, (uint)line, 0, 4);
}

// Line b stays in its lane: a mix finishes it last, so the other three travel meanwhile.
INLINE void shift_lines(Exchange exchange, Sponge* s, uint3 by) {
  const ulong3 moved = lanes_gather(exchange, (ulong3)(s->a, s->d, s->c), (own_lane() + by) % 4, 4);
  s->a = moved.x;
  s->d = moved.y;
  s->c = moved.z;
}

INLINE void to_diagonals(Exchange exchange, Sponge* s) {
  shift_lines(exchange, s, (uint3)(3, 2, 1));
}

INLINE void to_columns(Exchange exchange, Sponge* s) {
  shift_lines(exchange, s, (uint3)(1, 2, 3));
}

INLINE Cell turned(Exchange exchange, const Sponge* s) {
  const ulong3 below = lanes_gather(exchange, (ulong3)(s->a, s->b, s->c), (uint3)((own_lane() + 3) % 4), 4);
  const ulong3 words = own_lane() == 0 ? below.zxy : below;
  const Cell cell = {words.x, words.y, words.z};
  return cell;
}

#endif

// One round of BLAKE2b, without message words.
INLINE void permute(Exchange exchange, Sponge* s) {
  mix_lines(s, 0, 0);
  to_diagonals(exchange, s);
  mix_lines(s, 0, 0);
  to_columns(exchange, s);
}

INLINE void permute_fully(Exchange exchange, Sponge* s) {
  for (uint round = 0; round < 12; ++round) permute(exchange, s);
}

INLINE Cell cell_of(const Sponge* s) {
  const Cell cell = {s->a, s->b, s->c};
  return cell;
}

INLINE Cell xor_cells(Cell x, Cell y) {
  const Cell cell = {x.a ^ y.a, x.b ^ y.b, x.c ^ y.c};
  return cell;
}

INLINE void take_in(Sponge* s, Cell cell) {
  s->a ^= cell.a;
  s->b ^= cell.b;
  s->c ^= cell.c;
}

// Takes in the sum of two cells, and returns the sponge's cell after a round.
INLINE Cell duplex(Exchange exchange, Sponge* s, Cell x, Cell y) {
  const Cell sum = {x.a + y.a, x.b + y.b, x.c + y.c};
  take_in(s, sum);
  permute(exchange, s);
  return cell_of(s);
}
