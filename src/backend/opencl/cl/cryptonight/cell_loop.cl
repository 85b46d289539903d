// An iteration of bases 0 and 1, which visit single cells.

INLINE Cell first_round(Table table, Cell cell, Walk* walk) {
#ifdef CCX
  const float4 kept = as_float4(walk->extra), x = convert_float4(as_int4(cell)) + kept;
  cell ^= as_ulong2(convert_int4(normalized(kept) * WORD_SCALE));
  walk->extra = as_uint4(kept + normalized(x * (x * x)));
#endif
#ifdef TUBE
  uint4 words = ~as_uint4(cell), out = as_uint4(walk->a);
  words.x ^= out.x ^= aes_column(table, words);
  words.y ^= out.y ^= aes_column(table, words.yzwx);
  words.z ^= out.z ^= aes_column(table, words.zwxy);
  out.w ^= aes_column(table, words.wxyz);
  return as_ulong2(out);
#else
  return aes_round(table, cell, walk->a);
#endif
}

// The heavy variants' third visit. Returns the next address.
INLINE ulong divide_in_place(global Cell* place) {
  const Cell cell = *place;
  const long m = (int)cell.y, divisor = m | 5;
  const ulong result = divisor == -1 ? -cell.x : (ulong)((long)cell.x / divisor);
  *place = (Cell)(cell.x ^ result, cell.y);
#ifdef XHV
  return ~m ^ result;
#else
  return m ^ result;
#endif
}

INLINE void iterate(Exchange exchange, Table table, Scratchpad pad, Walk* walk) {
  global Cell* place = unit_at(pad, cell_index(walk->next));
  const Cell c = first_round(table, *place, walk);
  Cell written = walk->b ^ c;
#if BASE == 1
  const uint bits = (uint)written.y >> 24;
  written.y ^= (0x13110301u >> ((bits & 0x30) >> 1 | (bits & 1) << 2) & 3) << 28;
#endif
  *place = written;

  place = unit_at(pad, cell_index(c.x));
  const Cell d = *place, sum = walk->a + product(c.x, d.x);
  written = sum;
#if BASE == 1
  written.y ^= walk->salt;
#endif
#ifdef FOLD
  written.y ^= sum.x;
#endif
  *place = written;
  walk->a = sum ^ d;
  walk->b = c;
#ifdef HEAVY
  walk->next = divide_in_place(unit_at(pad, cell_index(walk->a.x)));
#else
  walk->next = walk->a.x;
#endif
}
