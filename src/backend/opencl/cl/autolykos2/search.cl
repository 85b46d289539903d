// Autolykos2: a nonce picks one row of the table, that row picks 32 more, and their sum is hashed.
// Options, beside those of common.cl and dag.cl:
//   TEAM        2 for neighbours that read each row together, a half each; or 1
//   TABLELESS   defined to make each row as it is needed, which is several hundred times slower

#include "common.cl"
#include "generated.cl"

#include "autolykos2/row.cl"
#include "lanes.cl"
#include "results.cl"

typedef uint4 Unit;  // Half a row.

#include "dag.cl"
#include "guest.cl"

typedef struct {
  ulong message[4];
  ulong first_nonce;
  ulong inverse;  // (2^64 - 1) / rows.
  uint rows;
  uint height;
} Work;

// The estimate of the quotient is right, or one too small.
INLINE uint row_index(Work work, uint x) {
  const uint rest = x - mul_hi(x, (uint)(work.inverse >> 32)) * work.rows;
  return min(rest, rest - work.rows);
}

INLINE uint row_index64(Work work, ulong x) {
  const uint rest = x - mul_hi(x, work.inverse) * work.rows;
  return min(rest, rest - work.rows);
}

INLINE Number read_row(Work work, uint index, BUFFER_PARAMETERS) {
#ifdef TABLELESS
  return make_row(index, work.height);
#else
  const global Unit* halves = dag_item(index, 2, BUFFER_ARGUMENTS);
  return (Number)(halves[0], halves[1]);
#endif
}

// The number whose bytes choose the 32 rows.
INLINE Number seed_of(Work work, ulong nonce, BUFFER_PARAMETERS) {
  const ulong4 message = (ulong4)(work.message[0], work.message[1], work.message[2], work.message[3]);
  const ulong8 input = (ulong8)(message, swap_bytes64(nonce), 0, 0, 0);
  const uint index = row_index64(work, swap_bytes64(blake2b((ulong16)(input, (ulong8)0), 40).w));
  const ulong4 row = as_ulong4(reversed(read_row(work, index, BUFFER_ARGUMENTS)));
  // The row's first byte, which is zero, is left out.
  const ulong16 joined = (ulong16)(row, input, (ulong4)0);
  return reversed(as_uint8(blake2b(joined >> 8 | joined.s123456789abcdeff << 56, 71)));
}

// The four bytes that start so far into the seed's highest word.
INLINE uint window(Number seed, uint byte) {
  return upsample(seed.s7, seed.s6) >> (32 - 8 * byte);
}

#if TEAM == 1

// Each word is summed by itself, and the carries are left for later.
INLINE ulong8 sum_columns(Exchange exchange, Work work, Number seed, BUFFER_PARAMETERS) {
  ulong8 columns = 0;
#pragma unroll 1
  for (uint word = 0; word < 8; ++word, seed = seed.s70123456) {
#pragma unroll
    for (uint byte = 0; byte < 4; ++byte)
      columns += convert_ulong8(read_row(work, row_index(work, window(seed, byte)), BUFFER_ARGUMENTS));
  }
  return columns;
}

#else

INLINE ulong4 sum_half(Work work, Number seed, BUFFER_PARAMETERS) {
  ulong4 columns = 0;
#pragma unroll 2  // Eight reads in flight. More cost registers, and fewer leave the memory idle.
  for (uint word = 0; word < 8; ++word, seed = seed.s70123456) {
#pragma unroll
    for (uint byte = 0; byte < 4; ++byte) {
      const global Unit* row = dag_item(row_index(work, window(seed, byte)), 2, BUFFER_ARGUMENTS);
      columns += convert_ulong4(read_unit(row + get_local_id(0) % 2));
    }
  }
  return columns;
}

// A pair sums the even one's rows and then the odd one's, so that a row is one request to the memory.
INLINE ulong8 sum_columns(Exchange exchange, Work work, Number seed, BUFFER_PARAMETERS) {
  const bool is_odd = get_local_id(0) % 2;
  const Number other = trade_in_pair(exchange, seed);
  const ulong4 for_even = sum_half(work, is_odd ? other : seed, BUFFER_ARGUMENTS);
  const ulong4 for_odd = sum_half(work, is_odd ? seed : other, BUFFER_ARGUMENTS);
  const ulong4 given = as_ulong4(trade_in_pair(exchange, as_uint8(is_odd ? for_even : for_odd)));
  return is_odd ? (ulong8)(given, for_odd) : (ulong8)(for_even, given);
}

#endif

INLINE Number with_carries(ulong8 columns) {
  columns.s1 += columns.s0 >> 32;
  columns.s2 += columns.s1 >> 32;
  columns.s3 += columns.s2 >> 32;
  columns.s4 += columns.s3 >> 32;
  columns.s5 += columns.s4 >> 32;
  columns.s6 += columns.s5 >> 32;
  columns.s7 += columns.s6 >> 32;
  return convert_uint8(columns);
}

// The rows from `first` to `end` of the next height's DAG, in a buffer that starts with row `base`.
typedef struct {
  uint base, first, end;
  uint period;  // One work-group in so many makes some.
} Prefetch;

// Meanwhile the other groups keep the memory busy.
INLINE void prefetch_rows(Prefetch rows, uint group, global Number* part, uint height) {
#ifndef TABLELESS
  const uint index = rows.first + group / rows.period * WORKSIZE + get_local_id(0);
  if (group % rows.period == 0 && index < rows.end) part[index - rows.base] = make_row(index, height);
#endif
}

KERNEL(1)
void search_dag(BUFFER_PARAMETERS, global Results* results, Search search, Work work, Prefetch rows,
                global Number* next_dag GUEST_PARAMETERS) {
  BEGIN_HOST;
  DECLARE_EXCHANGE(exchange, WORKSIZE);
  const uint index = HOST_ID;
  const Number seed = seed_of(work, work.first_nonce + index, BUFFER_ARGUMENTS);
  const Number sum = with_carries(sum_columns(exchange, work, seed, BUFFER_ARGUMENTS));
  const ulong4 hash = blake2b((ulong16)(as_ulong4(reversed(sum)), (ulong4)0, (ulong8)0), 32);
  report(results, search, index, swap_bytes64(hash.x), as_uint8(hash), 0);
  prefetch_rows(rows, HOST_GROUP, next_dag, work.height + 1);
  END_HOST;
}
