// The kernel "plain": one work-item for each hash, a cell at a time. It needs few registers and no local
// memory, which suits CPUs and Mali.

INLINE Cell load_cell(const global Unit* row, uint column) {
  return ((const global Cell*)row)[column];
}

INLINE void store_cell(global Unit* row, uint column, Cell cell) {
  ((global Cell*)row)[column] = cell;
}

INLINE void set_up_rows(Exchange exchange, Sponge* s, Scratchpad matrix, uint first, uint end) {
  for (uint row = first; row < end; ++row) {
    global Unit* revisited = unit_at(matrix, partner_of(row));
    for (uint column = 0; column < COLUMNS; ++column) {
      const Cell previous = load_cell(unit_at(matrix, row - 1), column);
      const Cell old = load_cell(revisited, column);
      store_cell(unit_at(matrix, row), COLUMNS - 1 - column,
                 xor_cells(previous, duplex(exchange, s, previous, old)));
      store_cell(revisited, column, xor_cells(old, turned(exchange, s)));
    }
  }
}

// Returns the row that was drawn last.
INLINE uint wander(Exchange exchange, Sponge* s, Scratchpad matrix, uint first, uint end) {
  uint drawn_row = 0;
  for (uint step = first; step < end; ++step) {
    drawn_row = first_word(exchange, s->a) % ROWS;
    const global Unit* previous = unit_at(matrix, row_before(step));
    global Unit* visited = unit_at(matrix, row_at(step));
    global Unit* drawn = unit_at(matrix, drawn_row);
    for (uint column = 0; column < COLUMNS; ++column) {
      const Cell output = duplex(exchange, s, load_cell(previous, column), load_cell(drawn, column));
      store_cell(visited, column, xor_cells(load_cell(visited, column), output));
      // Read again, since the two rows may be one.
      store_cell(drawn, column, xor_cells(load_cell(drawn, column), turned(exchange, s)));
    }
  }
  return drawn_row;
}
