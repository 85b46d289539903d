// The aligned four cells around a cell, which bases 2 and R visit together. Member n is the cell whose index
// differs by xor n. With TEAM=4 each work-item moves one member, so that a line is one access, and all four
// do the same arithmetic.

#ifdef REVERSE
#define GETS_B 3
#else
#define GETS_B 1
#endif

// Where a shuffle puts a member, and what it adds to it.
INLINE uint shuffled_place(uint member) {
  return member == GETS_B ? 2 : member == 2 ? 3 : member == 0 ? 0 : 1;
}

INLINE Cell shuffled(Cell cell, uint member, const Walk* walk) {
  return cell + (member == GETS_B ? walk->b : member == 2 ? walk->a : walk->e);
}

#if TEAM == 1

typedef struct {
  Cell members[4];
} Line;

INLINE Line load_line(Scratchpad pad, uint index) {
  const Line line = {
      {*unit_at(pad, index), *unit_at(pad, index ^ 1), *unit_at(pad, index ^ 2), *unit_at(pad, index ^ 3)}};
  return line;
}

INLINE Cell member_of(Exchange exchange, Line line, uint member) {
  return line.members[member];
}

INLINE Cell xor_of_line(Exchange exchange, Line line) {
  return line.members[0] ^ line.members[1] ^ line.members[2] ^ line.members[3];
}

INLINE void xor_into_member_one(Line* line, Cell cell) {
  line->members[1] ^= cell;
}

// `visited` replaces member 0.
INLINE void store_shuffled(Scratchpad pad, uint index, Line line, Cell visited, const Walk* walk) {
  *unit_at(pad, index) = visited;
#pragma unroll
  for (uint member = 1; member < 4; ++member) {
    *unit_at(pad, index ^ shuffled_place(member)) = shuffled(line.members[member], member, walk);
  }
}

#else

typedef Cell Line;

INLINE uint own_member(void) {
  return get_local_id(0) % 4;
}

INLINE Line load_line(Scratchpad pad, uint index) {
  return *unit_at(pad, index ^ own_member());
}

INLINE Cell member_of(Exchange exchange, Line line, uint member) {
  return lane_read128(exchange, line, member, 4);
}

INLINE Cell xor_of_line(Exchange exchange, Line line) {
  line ^= member_of(exchange, line, own_member() ^ 1);
  return line ^ member_of(exchange, line, own_member() ^ 2);
}

INLINE void xor_into_member_one(Line* line, Cell cell) {
  *line ^= own_member() == 1 ? cell : (Cell)0;
}

INLINE void store_shuffled(Scratchpad pad, uint index, Line line, Cell visited, const Walk* walk) {
  const uint member = own_member();
  *unit_at(pad, index ^ shuffled_place(member)) = member == 0 ? visited : shuffled(line, member, walk);
  lanes_sync();
}

#endif

// A Mali has no registers to hold a whole line during the arithmetic, so it loads all but the first member
// afterwards, from the cache. The compiler drops their earlier loads.
#if TEAM == 1 && defined(MALI)
#define LOAD_REST_OF_LINE(pad, index, line) \
  UNROLLED_FOR(n, 1, 4, 1, line.members[n] = *unit_at(pad, index ^ n))
#else
#define LOAD_REST_OF_LINE(pad, index, line)
#endif
