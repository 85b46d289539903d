// AES rounds by one table, which the host generates as AES_TABLE.
//   AES_COPIES 0   it is read where it is
//   AES_COPIES N   it lies N times in local memory, interleaved. With 32, each work-item of a warp
//                  reads a bank of its own, and look-ups never collide
//   MALI           with no copies: the table is followed by its rotations by 8, 16 and 24 bits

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

// The entry for one byte of a word, rotated to that byte's place.
INLINE uint look_up_rotated(Table table, uint word, uint byte) {
#ifdef MALI
  // Unlike an index, an offset in bytes needs no 64-bit shift.
  return *(Table)((constant uchar*)(table + 256 * byte) + scale_byte(word, byte, 4, 0));
#else
  return byte == 0 ? look_up(table, word, 0) : rotate(look_up(table, word, byte), 8 * byte);
#endif
}

INLINE uint aes_column(Table table, uint4 words) {
  return look_up_rotated(table, words.x, 0) ^ look_up_rotated(table, words.y, 1) ^
         look_up_rotated(table, words.z, 2) ^ look_up_rotated(table, words.w, 3);
}

INLINE ulong2 aes_round(Table table, ulong2 block, ulong2 key) {
  const uint4 x = as_uint4(block);
  return as_ulong2((uint4)(aes_column(table, x), aes_column(table, x.yzwx), aes_column(table, x.zwxy),
                           aes_column(table, x.wxyz)) ^
                   as_uint4(key));
}
