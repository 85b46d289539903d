// The scratchpad starts as four streams of ChaCha8, each keyed by the work and by the stream before it.

#define QUARTER (SCRATCH_UNITS / 4)

// The work, padded with zeros.
typedef struct {
  uint words[32];
  ulong first_nonce;
} Work;

INLINE uint16 chacha_mix(uint16 square) {
  uint4 a = square.s0123, b = square.s4567, c = square.s89ab, d = square.scdef;
  a += b;
  d = rotate(d ^ a, (uint4)16);
  c += d;
  b = rotate(b ^ c, (uint4)12);
  a += b;
  d = rotate(d ^ a, (uint4)8);
  c += d;
  b = rotate(b ^ c, (uint4)7);
  return (uint16)(a, b, c, d);
}

INLINE uint16 chacha_block(uint8 key, uint3 iv, uint counter) {
  const uint16 start = (uint16)(0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, key, counter, iv);
  uint16 square = start;
#pragma unroll
  for (uint round = 0; round < 4; ++round)
    square = columns_as_diagonals(chacha_mix(diagonals_as_columns(chacha_mix(square))));
  return square + start;
}

#if LANES == 1

INLINE void write_block(Exchange exchange, Scratchpad pad, uint index, uint16 block, bool is_wanted) {
  if (is_wanted) *unit_at(pad, index) = block;
}

#else

// A work-item stores 16 bytes at a time, and memory is three times quicker to take 32. So a pair of lanes
// writes the even one's block together, and then the odd one's.
INLINE void write_block(Exchange exchange, Scratchpad pad, uint index, uint16 block, bool is_wanted) {
  const uint side = index % 2;
  const uint8 fronts = block.s012389ab, backs = block.s4567cdef;
  const uint8 traded = trade_in_pair(exchange, side == 0 ? backs : fronts);
  const uint8 of_even = side == 0 ? fronts : traded, of_odd = side == 0 ? traded : backs;
  if (!is_wanted) return;
  global uint4* even = (global uint4*)unit_at(pad, index - side) + side;
  global uint4* odd = (global uint4*)unit_at(pad, index - side + 1) + side;
  even[0] = of_even.lo, even[2] = of_even.hi;
  odd[0] = of_odd.lo, odd[2] = of_odd.hi;
}

#endif

// The blocks from `first` to `end` of each quarter. Both are even.
KERNEL(LANES) void xelis_fill(SCRATCH_PARAMETERS, Work work, uint first, uint end) {
  DECLARE_EXCHANGE(exchange, WORKSIZE * LANES);
  const uint hash = get_global_id(0) / LANES, lane = get_global_id(0) % LANES;
  const Scratchpad pad = scratchpad_of(hash, SCRATCH_ARGUMENTS);
  uint16 head = (uint16)(eight_words(work.words), eight_words(work.words + 8));
  uint16 tail = (uint16)(eight_words(work.words + 16), eight_words(work.words + 24));
  head.sab = as_uint2(swap_bytes64(work.first_nonce + hash));

  uint8 key = blake3_compress(BLAKE3_IV, head, 0, 64, CHUNK_START).lo;
  key = blake3_compress(key, tail, 0, 48, CHUNK_END | ROOT).lo;
  uint3 iv = key.s012;
#pragma unroll 1
  for (uint quarter = 0; quarter < 4; ++quarter) {
    const uint16 pair = quarter < 2 ? head : tail;
    const uint16 keyed = (uint16)(key, quarter % 2 == 0 ? pair.lo : pair.hi);
    key = blake3_compress(BLAKE3_IV, keyed, 0, 64, CHUNK_START | CHUNK_END | ROOT).lo;
    for (uint start = first; start < end; start += LANES) {
      const uint block = start + lane;
      write_block(exchange, pad, quarter * QUARTER + block, chacha_block(key, iv, block), block < end);
    }
    iv = chacha_block(key, iv, QUARTER - 1).sdef;
  }
}
