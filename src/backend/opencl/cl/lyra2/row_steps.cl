// The kernel "lanes": four work-items for each hash, a row at a time, with the previous row in registers.
// A lane owns twelve words of a row. They lie in six pairs, each beside the pairs of the other lanes, so
// one load moves 64 adjacent bytes for a hash. No lane ever touches another's words.

typedef struct {
  Cell cell[COLUMNS];
} Row;

INLINE global ulong* own_word(global Unit* row, uint word) {
  return (global ulong*)row + word / 2 * 8 + own_lane() * 2 + word % 2;
}

INLINE Cell load_cell(global Unit* row, uint column) {
  const Cell cell = {*own_word(row, 3 * column), *own_word(row, 3 * column + 1),
                     *own_word(row, 3 * column + 2)};
  return cell;
}

INLINE void store_cell(global Unit* row, uint column, Cell cell) {
  *own_word(row, 3 * column) = cell.a;
  *own_word(row, 3 * column + 1) = cell.b;
  *own_word(row, 3 * column + 2) = cell.c;
}

INLINE Row load_row(global Unit* from) {
  const global ulong2* pairs = (global ulong2*)from + own_lane();
  Row row;
#pragma unroll
  for (uint column = 0; column < COLUMNS; column += 2, pairs += 12) {
    const ulong2 x = pairs[0], y = pairs[4], z = pairs[8];
    const Cell even = {x.s0, x.s1, y.s0}, odd = {y.s1, z.s0, z.s1};
    row.cell[column] = even;
    row.cell[column + 1] = odd;
  }
  return row;
}

INLINE void store_row(global Unit* to, const Row* row) {
  global ulong2* pairs = (global ulong2*)to + own_lane();
#pragma unroll
  for (uint column = 0; column < COLUMNS; column += 2, pairs += 12) {
    const Cell even = row->cell[column], odd = row->cell[column + 1];
    pairs[0] = (ulong2)(even.a, even.b);
    pairs[4] = (ulong2)(even.c, odd.a);
    pairs[8] = (ulong2)(odd.b, odd.c);
  }
}

// Both loops load a step's rows at the end of the step before: see keep_loads_here.
INLINE void set_up_rows(Exchange exchange, Sponge* s, Scratchpad matrix, uint first, uint end) {
  Row previous = load_row(unit_at(matrix, first - 1));
  Row revisited = load_row(unit_at(matrix, partner_of(first)));
  keep_loads_here();
  for (uint row = first; row < end; ++row) {
    global Unit* next_partner = unit_at(matrix, partner_of(row + 1));
    fetch_ahead(next_partner->lines + 4 * min(own_lane(), 2u));
    Row fresh;
#pragma unroll
    for (uint column = 0; column < COLUMNS; ++column) {
      const Cell output = duplex(exchange, s, previous.cell[column], revisited.cell[column]);
      fresh.cell[COLUMNS - 1 - column] = xor_cells(previous.cell[column], output);
      revisited.cell[column] = xor_cells(revisited.cell[column], turned(exchange, s));
    }
    store_row(unit_at(matrix, row), &fresh);
    store_row(unit_at(matrix, partner_of(row)), &revisited);
    previous = fresh;
    revisited = load_row(next_partner);
    keep_loads_here();
  }
}

// Returns the row that was drawn last.
INLINE uint wander(Exchange exchange, Sponge* s, Scratchpad matrix, uint first, uint end) {
  uint drawn_row = first_word(exchange, s->a) % ROWS, last_drawn = 0;
  Row previous = load_row(unit_at(matrix, row_before(first)));
  Row drawn = load_row(unit_at(matrix, drawn_row));
  Row visited = load_row(unit_at(matrix, row_at(first)));
  keep_loads_here();
  for (uint step = first; step < end; ++step) {
    // If the two rows are one, `visited` gets both updates, and is stored last.
    const ulong same = drawn_row == row_at(step) ? ~0ul : 0;
#pragma unroll
    for (uint column = 0; column < COLUMNS; ++column) {
      const Cell output = duplex(exchange, s, previous.cell[column], drawn.cell[column]);
      const Cell turn = turned(exchange, s);
      const Cell also = {turn.a & same, turn.b & same, turn.c & same};
      visited.cell[column] = xor_cells(visited.cell[column], xor_cells(output, also));
      drawn.cell[column] = xor_cells(drawn.cell[column], turn);
    }
    store_row(unit_at(matrix, drawn_row), &drawn);
    store_row(unit_at(matrix, row_at(step)), &visited);
    previous = visited;
    last_drawn = drawn_row;
    drawn_row = first_word(exchange, s->a) % ROWS;
    drawn = load_row(unit_at(matrix, drawn_row));
    visited = load_row(unit_at(matrix, row_at(step + 1)));
    keep_loads_here();
  }
  return last_drawn;
}
