// An iteration of cn/gpu. Each of sixteen work-items grinds the four cells of a line, in an order of its own.

constant ushort CELL_ORDERS[16] = {0x0123, 0x0231, 0x0312, 0x0321, 0x1023, 0x1230, 0x1302, 0x1320,
                                   0x2103, 0x2031, 0x2310, 0x2301, 0x3120, 0x3201, 0x3012, 0x3021};
constant uchar GRIND_STARTS[16] = {172, 164, 174, 175, 183, 179, 177, 167,
                                   181, 163, 161, 165, 169, 173, 171, 187};

INLINE float4 grind(const float4* x, float4 c, float4 feedback) {
  float4 result = 0;
#pragma unroll 1
  for (uint pass = 0; pass < 4; ++pass) {
    float4 numerator = 0, denominator = 0;
#pragma unroll
    for (uint i = 0; i < 8; ++i) {
      // Four turns forward through the cells, and then four backward.
      const uint start = i < 4 ? i : 7 - i, stride = i < 4 ? 1 : 3;
      float4 u = x[start] * c, w = x[(start + 2 * stride) % 4] * c;
      u = with_bits((x[(start + stride) % 4] + c) * (u * u), 0xfeffffff, 0x00800000);
      w = with_bits((x[(start + 3 * stride) % 4] - c) * (w * w), 0xfeffffff, 0x00800000);
      numerator = i == 0 ? u : numerator + u;
      denominator = i == 0 ? w : denominator + w;
      c = ((c + feedback) + 0.734375f) + normalized(u + w);
    }
    result += quotient(numerator, with_bits(denominator, 0xff7fffff, 0x40000000));
  }
  return normalized(result);
}

INLINE Cell turn_bytes(Cell cell, uint bytes) {
  return cell >> 8 * bytes | cell.yx << 1 << (63 - 8 * bytes);
}

INLINE uint xor_of_words(Cell cell) {
  return (uint)(cell.x ^ cell.y) ^ (uint)((cell.x ^ cell.y) >> 32);
}

INLINE void iterate(Exchange exchange, Table table, Scratchpad pad, Walk* walk) {
  const uint lane = get_local_id(0) % 16, line = cell_index(walk->next) & ~3u;
  global Cell* own = unit_at(pad, line + lane / 4);
  const Cell old = *own;
  float4 x[4] = {convert_float4(as_int4(old))};
#pragma unroll
  for (uint i = 1; i < 4; ++i)
    x[i] = convert_float4(as_int4(*unit_at(pad, line + (CELL_ORDERS[lane] >> (12 - 4 * i) & 3))));

  float4 sum = grind(x, GRIND_STARTS[lane] * 0x1p-7f, as_float4(walk->extra));
  Cell change = turn_bytes(as_ulong2(convert_int4(sum * WORD_SCALE)), lane % 4);
#pragma unroll
  for (uint span = 1; span < 4; span *= 2) change ^= lane_read128(exchange, change, lane ^ span, 16);
  if (lane % 4 == 0) *own = old ^ change;
  lanes_sync();

  uint next = xor_of_words(change);
#pragma unroll
  for (uint span = 1; span < 16; span *= 2) {
    sum += as_float4(lane_read128(exchange, as_ulong2(sum), lane ^ span, 16));
    if (span >= 4) next ^= lane_read(exchange, next, lane ^ span, 16);
  }
  sum = fabs(sum);
  walk->next = next ^ xor_of_words(as_ulong2(convert_int4(sum * 0x1p24f)));
  walk->extra = as_uint4(sum * 0x1p-6f);
}
