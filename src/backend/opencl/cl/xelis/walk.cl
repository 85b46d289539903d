// The walk: two passes of HALF steps, each of which reads five values at random and changes two of them.
// It waits on memory nearly all the time.

#include "xelis/operations.cl"

#define PASS_KEY (ulong2)(0x73616873696c6578, 0x33762d776f702d68)  // "xelishash-pow-v3"

// What a hash keeps between launches.
typedef struct {
  ulong x, p, q;
} Walker;

INLINE uint in_first_half(ulong x) {
  const uint2 mixed = as_uint2((x ^ x >> 33) * 0xff51afd7ed558ccd);
  return ((ulong)mixed.y * HALF + mul_hi(mixed.x, (uint)HALF)) >> 32;
}

INLINE uint in_second_half(ulong x) {
  return HALF + in_first_half(x);
}

KERNEL(1) void xelis_begin_pass(SCRATCH_PARAMETERS, global Walker* walkers, uint pass) {
  DECLARE_TABLE(table);
  const Scratchpad pad = scratchpad_of(get_global_id(0), SCRATCH_ARGUMENTS);
  global Walker* walker = walkers + get_global_id(0);
  if (pass == 0) {
    walker->p = *value_at(pad, 2 * HALF - 1);
    walker->q = *value_at(pad, HALF - 1) >> 32;
  } else {
    // The coin has no hash where the modulus is zero, but the division must end.
    walker->p = power_modulo(walker->p, walker->q, max(walker->x, 1ul));
    walker->q = root(walker->x) * (HALF + 1) * root(walker->p);
  }
  const ulong f = *value_at(pad, in_first_half(walker->p));
  const ulong g = *value_at(pad, in_second_half(f ^ walker->q));
  const ulong2 mixed = aes_round(table, (ulong2)(g, f), PASS_KEY);
  walker->x = ~(mixed.x ^ mixed.y);
}

// Where a step reads its second operand.
INLINE uint place_of_b(ulong a, ulong x, uint j) {
  return in_second_half(a ^ ~rotate_right(x, j));
}

// Where it reads the value that steers its writes.
INLINE uint place_of_u(ulong value, ulong x) {
  return in_first_half(value ^ x) + (uint)(stir(value) >> 58 & 1) * HALF;
}

// Where it writes: `x` in the first half, and `y` in the second.
INLINE uint2 places_to_write(ulong u, ulong x) {
  const uint first = in_first_half(u ^ 0x9e3779b97f4a7c15);
  return (uint2)(first, in_second_half(first ^ ~x ^ 0xd2b74407b1ce6e93));
}

// Returns what it leaves in the second half.
INLINE ulong write_both(Scratchpad pad, uint2 places, ulong t, uint turn) {
  const ulong changed = *value_at(pad, places.x) ^ *value_at(pad, places.y) ^ rotate_right(t, turn);
  // In this order, neither store can be issued while a load from its place is under way.
  *value_at(pad, places.y) = changed;
  *value_at(pad, places.x) = t;
  return changed;
}

#ifndef READ_AHEAD

// Each step waits for memory four times.
INLINE ulong walk(Scratchpad pad, ulong x, uint i, uint first, uint end) {
  for (uint j = first; j < end; ++j) {
    const ulong a = *value_at(pad, in_first_half(x));
    const ulong b = *value_at(pad, place_of_b(a, x, j));
    const ulong value = operate(a, b, *value_at(pad, i * HALF + j), x, i, j);
    const ulong u = *value_at(pad, place_of_u(value, x));
    x = rotate_left(value ^ x, j + 1);
    write_both(pad, places_to_write(u, x), u ^ x, i + j);
  }
  return x;
}

#else

// Each step waits only twice, since the next one's operands are read beside its own last reads. Those are
// read too early where it then writes to their place, a few times in each hash, and are replaced.
INLINE ulong walk(Scratchpad pad, ulong x, uint i, uint first, uint end) {
  ulong a = *value_at(pad, in_first_half(x));
  ulong b = *value_at(pad, place_of_b(a, x, first));
  ulong c = *value_at(pad, i * HALF + first);
  for (uint j = first; j < end; ++j) {
    const ulong value = operate(a, b, c, x, i, j);
    const ulong u = *value_at(pad, place_of_u(value, x));
    x = rotate_left(value ^ x, j + 1);
    const uint at_a = in_first_half(x), at_c = i * HALF + min(j + 1, HALF - 1u);
    a = *value_at(pad, at_a);
    c = *value_at(pad, at_c);

    const ulong t = u ^ x;
    const uint2 written = places_to_write(u, x);
    a = at_a == written.x ? t : a;
    const uint at_b = place_of_b(a, x, j + 1);
    b = *value_at(pad, at_b);
    const ulong changed = write_both(pad, written, t, i + j);
    b = at_b == written.y ? changed : b;
    c = at_c == written.x ? t : at_c == written.y ? changed : c;
  }
  return x;
}

#endif

// Intel's compiler would rather run 32 work-items abreast, and spill.
#ifdef cl_intel_required_subgroup_size
__attribute__((intel_reqd_sub_group_size(16)))
#endif
KERNEL(1) void xelis_walk(SCRATCH_PARAMETERS, global Walker* walkers, uint pass, uint first,
                          uint end GUEST_PARAMETERS) {
  BEGIN_HOST;
  global Walker* walker = walkers + HOST_ID;
  walker->x = walk(scratchpad_of(HOST_ID, SCRATCH_ARGUMENTS), walker->x, pass, first, end);
  END_HOST;
}
