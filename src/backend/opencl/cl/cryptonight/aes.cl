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

INLINE Cell aes_round(Table table, Cell cell, Cell key) {
  const uint4 x = as_uint4(cell);
  return as_ulong2((uint4)(aes_column(table, x), aes_column(table, x.yzwx), aes_column(table, x.zwxy),
                           aes_column(table, x.wxyz)) ^
                   as_uint4(key));
}

// The S-box, on each byte of a word.
INLINE uint substitute(Table table, uint word) {
  return (look_up(table, word, 0) >> 8 & 0xff) | (look_up(table, word, 1) & 0xff00) |
         (look_up(table, word, 2) & 0xff0000) | (look_up(table, word, 3) << 8 & 0xff000000);
}

// The first ten round keys of AES-256.
INLINE void expand_key(Table table, const global Cell* key, Cell* keys) {
  keys[0] = key[0];
  keys[1] = key[1];
#pragma unroll
  for (uint n = 2; n < 10; ++n) {
    const uint last = substitute(table, as_uint4(keys[n - 1]).w);
    uint4 words = as_uint4(keys[n - 2]);
    words.x ^= n % 2 == 0 ? rotate(last, 24u) ^ 1u << (n / 2 - 1) : last;
    words.y ^= words.x;
    words.z ^= words.y;
    words.w ^= words.z;
    keys[n] = as_ulong2(words);
  }
}

INLINE Cell encrypt(Table table, Cell cell, const Cell* keys) {
#pragma unroll
  for (uint n = 0; n < 10; ++n) cell = aes_round(table, cell, keys[n]);
  return cell;
}
