// The kernels "plain" and "cells": a cell at a time, which needs few registers.

#if LANES == 1

INLINE Cell load_cell(const global Unit* row, uint column) {
  return ((const global Cell*)row)[column];
}

INLINE void store_cell(global Unit* row, uint column, Cell cell) {
  ((global Cell*)row)[column] = cell;
}

#else

// A lane has two of its words of a cell as a pair, and the third after the four pairs. No lane ever touches
// another's words.
INLINE global ulong2* own_pair(global Unit* row, uint column) {
  return (global ulong2*)row + (own_lane() + 6 * column);
}

INLINE global ulong* own_third(global Unit* row, uint column) {
  return (global ulong*)row + (8 + own_lane() + 12 * column);
}

INLINE Cell load_cell(global Unit* row, uint column) {
  const ulong2 pair = *own_pair(row, column);
  const Cell cell = {pair.x, pair.y, *own_third(row, column)};
  return cell;
}

INLINE void store_cell(global Unit* row, uint column, Cell cell) {
  *own_pair(row, column) = (ulong2)(cell.a, cell.b);
  *own_third(row, column) = cell.c;
}

#endif

INLINE void set_up_rows(Exchange exchange, Sponge* s, Scratchpad matrix, uint first, uint end) {
  for (uint row = first; row < end; ++row) {
    global Unit* revisited = unit_at(matrix, partner_of(row));
    for (uint column = 0; column < COLUMNS; ++column) {
      const Cell previous = load_cell(unit_at(matrix, row - 1), column);
      const Cell output = duplex(exchange, s, previous, load_cell(revisited, column));
      // To save a Mali's registers, this cell's address shares no offsets with the others', and the revisited
      // cell is read again.
      global Unit* fresh = (global Unit*)(unit_at(matrix, row)->lines + 3 * (COLUMNS - 1 - column));
      store_cell(fresh, 0, xor_cells(previous, output));
      const Cell turn = turned(exchange, s);
      store_cell(revisited, column, xor_cells(load_cell(revisited, column), turn));
    }
  }
}

// Returns the row that was drawn last.
INLINE uint wander(Exchange exchange, Sponge* s, Scratchpad matrix, uint first, uint end) {
  uint drawn_row = 0;
  for (uint step = first; step < end; ++step) {
    drawn_row = first_word(exchange, s->a) % ROWS;
    global Unit* previous = unit_at(matrix, row_before(step));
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
