// Keccak-f[1600]. The host generates KECCAK_CONSTANTS.

constant uchar KECCAK_TURNS[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                   25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};

INLINE void keccak(ulong* lanes) {
#pragma unroll 1
  for (uint round = 0; round < 24; ++round) {
    ulong parity[5], moved[25];
#pragma unroll
    for (uint x = 0; x < 5; ++x)
      parity[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
#pragma unroll
    for (uint i = 0; i < 25; ++i) {
      const uint x = i % 5, y = i / 5;
      const ulong lane = lanes[i] ^ parity[(x + 4) % 5] ^ rotate64(parity[(x + 1) % 5], 1);
      moved[y + (2 * x + 3 * y) % 5 * 5] = rotate64(lane, KECCAK_TURNS[i]);
    }
#pragma unroll
    for (uint i = 0; i < 25; ++i) {
      lanes[i] = moved[i] ^ (~moved[i / 5 * 5 + (i + 1) % 5] & moved[i / 5 * 5 + (i + 2) % 5]);
    }
    lanes[0] ^= KECCAK_CONSTANTS[round];
  }
}
