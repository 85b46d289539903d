// An iteration of base 2 or of cn/r, for which the host generates random_math.

#include "cryptonight/line.cl"

INLINE void iterate(Exchange exchange, Table table, Scratchpad pad, Walk* walk) {
  uint index = cell_index(walk->a.x);
  Line line = load_line(pad, index);
  const Cell visited = member_of(exchange, line, 0);
  Cell c = aes_round(table, visited, walk->a);
  LOAD_REST_OF_LINE(pad, index, line);
#if BASE == 3
  c ^= visited ^ xor_of_line(exchange, line);
#endif
  store_shuffled(pad, index, line, walk->b ^ c, walk);

  // The arithmetic comes before the line's first use, and so runs while it is on its way.
  index = cell_index(c.x);
  line = load_line(pad, index);
  const uint4 old = walk->extra;
#if BASE == 2
  const ulong division = divide(c.y, ((uint)c.x + 2 * old.z) | 0x80000001);
  walk->extra = (uint4)(as_uint2(division), integer_root(c.x + division), 0);
  LOAD_REST_OF_LINE(pad, index, line);
  Cell d = member_of(exchange, line, 0);
  d.x ^= upsample(old.y ^ old.z, old.x);
  const Cell p = product(c.x, d.x), sum = walk->a + (p ^ member_of(exchange, line, 2));
  xor_into_member_one(&line, p);
#else
  uint r[9] = {old.x,           old.y,           old.z,           old.w,          (uint)walk->a.x,
               (uint)walk->a.y, (uint)walk->b.x, (uint)walk->e.x, (uint)walk->e.y};
  random_math(r);
  walk->extra = (uint4)(r[0], r[1], r[2], r[3]);
  LOAD_REST_OF_LINE(pad, index, line);
  const Cell found = member_of(exchange, line, 0),
             d = found ^ (Cell)(upsample(old.z + old.w, old.x + old.y), 0);
  const Cell sum = (walk->a ^ as_ulong2(walk->extra.zwxy)) + product(c.x, d.x);
  c ^= found ^ xor_of_line(exchange, line);
#endif
  store_shuffled(pad, index, line, sum, walk);
  walk->a = sum ^ d;
  walk->e = walk->b;
  walk->b = c;
}
