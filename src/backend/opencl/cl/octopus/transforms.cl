// The polynomial's 1024 values by number-theoretic transforms, with 3,400 products for each work-item in
// place of Horner's 32,768. families/octopus_tables.h has the mathematics. The host generates ROOTS_OF_32.
//
// 32 work-items hold a vector between them: number 32 * i + lane is v[i] of that lane.

// The host's tables are vectors too, each laid out so that a work-item loads four numbers at once.
typedef const global int4* Table;
#define TABLE 256

INLINE void times_table(int* v, Table table) {
#pragma unroll
  for (uint i = 0; i < 32; i += 4) {
    const int4 factors = table[8 * i];
#pragma unroll
    for (uint k = 0; k < 4; ++k) v[i + k] = times(v[i + k], word_of(as_uint4(factors), k));
  }
}

INLINE void swap_vectors(int* a, int* b) {
#pragma unroll
  for (uint i = 0; i < 32; ++i) {
    const int held = a[i];
    a[i] = b[i];
    b[i] = held;
  }
}

// Of a work-item's own 32 numbers. They grow by five bits.
INLINE void transform_32(int* v) {
#pragma unroll
  for (uint stage = 0; stage < 5; ++stage) {
    int next[32];
#pragma unroll
    for (uint i = 0; i < 16; ++i) {
      const uint span = 1 << stage, turn = i & -span;
      const int difference = v[i] - v[i + 16];
      next[i + turn] = v[i] + v[i + 16];
      next[i + turn + span] = turn == 0 ? difference : times_constant(difference, ROOTS_OF_32[turn]);
    }
    swap_vectors(v, next);
  }
}

INLINE void transpose(int* v, local uint* room) {
#pragma unroll
  for (uint i = 0; i < 32; ++i) room[ROOM_ROW * i + LANE] = v[i];
  room_sync();
#pragma unroll
  for (uint i = 0; i < 32; i += 4) {
    const int4 four = *(local int4*)(room + ROOM_ROW * LANE + i);
    v[i] = four.x, v[i + 1] = four.y, v[i + 2] = four.z, v[i + 3] = four.w;
  }
  room_sync();
}

// A transform of 1024, a product with the spectrum, and the same transform again.
INLINE void convolve(int* v, Table twiddles, Table spectrum, local uint* room) {
#pragma unroll 1
  for (uint pass = 0;; ++pass) {
    transform_32(v);
    if (pass == 3) return;
    times_table(v, pass == 1 ? spectrum : twiddles);
    if (pass != 1) transpose(v, room);
  }
}

// v[n] becomes the sum over j of v[j] * scale[j] * h(j + n). That takes a cyclic and a negacyclic
// convolution. `step` is the scale, then the two spectra of h.
INLINE void hankel(int* v, Table twiddles, Table twist, Table step, local uint* room) {
  int other[32];
  times_table(v, step);
#pragma unroll
  for (uint i = 0; i < 32; ++i) other[i] = v[i];
#pragma unroll 1
  for (uint negacyclic = 0; negacyclic < 2; ++negacyclic) {
    if (negacyclic) times_table(v, twist);
    convolve(v, twiddles, step + (1 + negacyclic) * TABLE, room);
    if (negacyclic) times_table(v, twist);
    swap_vectors(v, other);
  }
#pragma unroll
  for (uint i = 0; i < 32; ++i) v[i] += other[i];
}

// A second vector waits on the shelf, as registers are too few for it.
INLINE void evaluate(Table tables, local uint* room, local int* shelf) {
  int v[32];
#pragma unroll
  for (uint i = 0; i < 32; ++i) v[i] = room[ROOM_ROW * i + LANE];
  const Table twiddles = tables + LANE, twist = twiddles + TABLE, last_scale = twist + TABLE;
  // Step 0 shifts the polynomial. Steps 1 and 2 give the values of its even part, 3 and 4 of its odd part.
#pragma unroll 1
  for (uint step = 0; step < 5; ++step) {
    hankel(v, twiddles, twist, last_scale + (1 + 3 * step) * TABLE, room);
    if (step != 0 && step != 2) continue;
#pragma unroll
    for (uint i = 0; i < 32; ++i) {
      const int result = v[i];
      if (step == 2) v[i] = shelf[32 * i + LANE];
      shelf[32 * i + LANE] = result;
    }
  }
#pragma unroll
  for (uint i = 0; i < 32; ++i) v[i] += shelf[32 * i + LANE];
  times_table(v, last_scale);
#pragma unroll
  for (uint i = 0; i < 32; ++i) room[ROOM_ROW * i + LANE] = least_residue(v[i]);
}
