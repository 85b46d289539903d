// Keccak-f[1600], or with KECCAK_800 its 32-bit form. The host generates KECCAK_CONSTANTS.

#ifdef KECCAK_800
typedef uint KeccakLane;
#define KECCAK_ROUNDS 22
#define rotate_lane rotate32
#else
typedef ulong KeccakLane;
#define KECCAK_ROUNDS 24
#define rotate_lane rotate64
#endif

constant uchar KECCAK_TURNS[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                   25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};

INLINE void keccak(KeccakLane* lanes) {
#pragma unroll 1
  for (uint round = 0; round < KECCAK_ROUNDS; ++round) {
    KeccakLane parity[5], moved[25];
#pragma unroll
    for (uint x = 0; x < 5; ++x)
      parity[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
#pragma unroll
    for (uint i = 0; i < 25; ++i) {
      const uint x = i % 5, y = i / 5;
      const KeccakLane lane = lanes[i] ^ parity[(x + 4) % 5] ^ rotate_lane(parity[(x + 1) % 5], 1);
      moved[y + (2 * x + 3 * y) % 5 * 5] = rotate_lane(lane, KECCAK_TURNS[i]);
    }
#pragma unroll
    for (uint i = 0; i < 25; ++i) {
      lanes[i] = moved[i] ^ (~moved[i / 5 * 5 + (i + 1) % 5] & moved[i / 5 * 5 + (i + 2) % 5]);
    }
    lanes[0] ^= (KeccakLane)KECCAK_CONSTANTS[round];
  }
}
