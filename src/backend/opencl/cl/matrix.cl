// Products of matrices of bytes, which 32 neighbouring work-items hold between them. All work-items of a
// group must make the same calls. Option:
//   MATRIX_UNITS   NVIDIA's tensor cores do it. Other devices get the same result, but slowly.
//
// Work-item 4 * g + t, with t below 4, holds:
//   of A, 16 x 32   bytes 4t to 4t + 3 of rows g and g + 8, then bytes 4t + 16 to 4t + 19 of the same
//   of B, 32 x 8    bytes 4t to 4t + 3 of column g, then its bytes 4t + 16 to 4t + 19
//   of C, 16 x 8    words 2t and 2t + 1 of row g, then of row g + 8

// Words of local memory that the 32 must have to themselves.
#define MATRIX_ROOM 256

// What one of the 32 has stored to local memory, the others can now load.
INLINE void matrix_sync(void) {
#if MATRIX_UNITS
  __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
#else
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

#if MATRIX_UNITS

#define MATRIX_UNROLL _Pragma("unroll")

// A * B + C.
INLINE uint4 matrix_multiply_add(local uint* room, uint4 a, uint2 b, uint4 c) {
  uint c0 = c.x, c1 = c.y, c2 = c.z, c3 = c.w;
  __asm__ volatile(
      "mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
      "{%0, %1, %2, %3};"
      : "+r"(c0), "+r"(c1), "+r"(c2), "+r"(c3)
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
  return (uint4)(c0, c1, c2, c3);
}

#else

// Each further barrier costs a CPU's compiler seconds.
#define MATRIX_UNROLL _Pragma("unroll 1")

INLINE uint dot_of_bytes(uint2 a, uint2 b) {
  const uint8 products = convert_uint8(as_uchar8(a)) * convert_uint8(as_uchar8(b));
  const uint4 pairs = products.lo + products.hi;
  return pairs.x + pairs.y + pairs.z + pairs.w;
}

INLINE uint4 matrix_multiply_add(local uint* room, uint4 a, uint2 b, uint4 c) {
  const uint lane = get_local_id(0) % 32;
  vstore8((uint8)(a, b, 0, 0), lane, room);
  matrix_sync();
#pragma unroll 1
  for (uint t = 0; t < 4; ++t) {
    const uint4 rows = vload8(lane / 4 * 4 + t, room).lo;
    const uint2 left = vload8(lane % 4 * 8 + t, room).s45, right = vload8(lane % 4 * 8 + 4 + t, room).s45;
    c += (uint4)(dot_of_bytes(rows.xz, left), dot_of_bytes(rows.xz, right), dot_of_bytes(rows.yw, left),
                 dot_of_bytes(rows.yw, right));
  }
  matrix_sync();
  return c;
}

#endif
