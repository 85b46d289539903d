// A row of the table is a number of 248 bits. It is kept ready to add: as words, the lowest first.

#include "autolykos2/blake2b.cl"

typedef uint8 Number;

// Between a big-endian string of 32 bytes and its number, either way.
INLINE uint8 reversed(uint8 x) {
  return (uint8)(swap_bytes(x.s7), swap_bytes(x.s6), swap_bytes(x.s5), swap_bytes(x.s4), swap_bytes(x.s3),
                 swap_bytes(x.s2), swap_bytes(x.s1), swap_bytes(x.s0));
}

// The hash of the index, the height, and the numbers from 0 to 1023 in eight bytes each, all big-endian.
INLINE Number make_row(uint index, uint height) {
  const uint16 places = (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  ulong8 chain = BLAKE2B_START;
#pragma unroll 1
  for (uint n = 0; n <= 64; ++n) {
    const bool is_last = n == 64;
    // Word w is the number 16n + w - 1, so all but the first share their high byte. The last block has no
    // others.
    const uint high_byte = swap_bytes(16 * n % 1024), low_step = is_last ? 0 : 1 << 24;
    ulong16 block = convert_ulong16(high_byte + (places - 1) * low_step) << 32;
    block.s0 = n == 0 ? upsample(swap_bytes(height), swap_bytes(index)) : swap_bytes64(16 * n - 1);
    chain = blake2b_compress(chain, block, is_last ? 8200 : 128 * (n + 1), is_last);
  }
  Number row = reversed(as_uint8(chain.lo));
  row.s7 &= 0xffffff;
  return row;
}
