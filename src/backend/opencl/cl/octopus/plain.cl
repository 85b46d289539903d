// Octopus as it is defined.

// By Horner's rule. The table holds the points.
INLINE void evaluate(const global int4* table, local uint* room, local int* shelf) {
  int values[32] = {0};
  room_sync();
#pragma unroll 1
  for (uint j = 1024; j-- > 0;) {
    const int coefficient = room[j / 32 * ROOM_ROW + j % 32];
#pragma unroll
    for (uint i = 0; i < 32; ++i)
      values[i] = times(values[i], word_of(as_uint4(table[i / 4 * 32 + LANE]), i)) + coefficient;
  }
  room_sync();
#pragma unroll
  for (uint i = 0; i < 32; ++i) room[ROOM_ROW * i + LANE] = (uint)(values[i] + MODULUS) % MODULUS;
}

INLINE void mix_dataset(Exchange exchange, const local uint* salts, local uint16* seed, BUFFER_PARAMETERS) {
  uint4 x[16];
#pragma unroll
  for (uint i = 0; i < 16; ++i) x[i] = ((local uint4*)seed)[i % 4];
#pragma unroll 1
  for (uint step = 0; step < 32; ++step) {
    uint4 chooser = x[0];
#pragma unroll
    for (uint i = 1; i < 8; ++i) chooser = step / 4 == i ? x[i] : chooser;
    const uint page = (salts[ROOM_ROW * step] ^ word_of(chooser, step)) % PAGES;
#pragma unroll
    for (uint i = 0; i < 16; ++i) x[i] = FNV(x[i], load_unit(page, i, BUFFER_ARGUMENTS));
  }
#pragma unroll
  for (uint i = 0; i < 8; ++i) ((local uint*)seed)[i] = FNV(fold(x[i]), fold(x[i + 8]));
}
