// AES rounds by one table, which the host generates as AES_TABLE.
//   AES_COPIES 0   it is read where it is
//   AES_COPIES N   it lies N times in local memory, interleaved. With 32, each work-item of a warp
//                  reads a bank of its own, and look-ups never collide

#if AES_COPIES == 0

typedef constant uint* Table;
#define DECLARE_TABLE(name) const Table name = AES_TABLE

INLINE uint look_up(Table table, uint word, uint byte) {
  return table[word >> 8 * byte & 0xff];
}

#else

typedef const local uint* Table;
#define DECLARE_TABLE(name)          \
  local uint name[256 * AES_COPIES]; \
  load_table(name)

INLINE void load_table(local uint* table) {
  for (uint i = get_local_id(0); i < 256 * AES_COPIES; i += get_local_size(0))
    table[i] = AES_TABLE[i / AES_COPIES];
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE uint look_up(Table table, uint word, uint byte) {
  const uint copy = get_local_id(0) % AES_COPIES;
  return *(Table)((const local uchar*)table + scale_byte(word, byte, 4 * AES_COPIES, 4 * copy));
}

#endif

INLINE uint aes_column(Table table, uint4 words) {
  return look_up(table, words.x, 0) ^ rotate(look_up(table, words.y, 1), 8u) ^
         rotate(look_up(table, words.z, 2), 16u) ^ rotate(look_up(table, words.w, 3), 24u);
}

INLINE ulong2 aes_round(Table table, ulong2 block, ulong2 key) {
  const uint4 x = as_uint4(block);
  return as_ulong2((uint4)(aes_column(table, x), aes_column(table, x.yzwx), aes_column(table, x.zwxy),
                           aes_column(table, x.wxyz)) ^
                   as_uint4(key));
}
