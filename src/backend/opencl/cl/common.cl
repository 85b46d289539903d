// What every program includes first. The host sets these options from a GPU's settings:
//   WORKSIZE       hashes in a work-group, from 1
//   LANES          work-items that share a hash
//   VECTORS        nonces for each work-item: 1, 2 or 4, where the algorithm has the setting
//   STRIDED_INDEX, MEM_CHUNK    see scratch.cl
//   NVIDIA_PTX or AMD_GCN       defined to use that vendor's instructions
//   NONTEMPORAL    defined to tell the cache that what is read from a DAG will not be needed again
//   MALI           defined in the kernels that are made for a Mali's few registers and slow shifts

#define INLINE static inline __attribute__((always_inline))

// A kernel with so many work-items for each hash.
#define KERNEL(lanes) kernel __attribute__((reqd_work_group_size(WORKSIZE * (lanes), 1, 1)))

// An unrolled loop of at most twelve turns, whose body has no comma outside parentheses. Mesa ignores the
// pragma, and then keeps the arrays that a loop indexes in memory. So portable code repeats the body itself.
// clang-format off
#if defined(NVIDIA_PTX) || defined(AMD_GCN)
#define UNROLLED_FOR(i, first, end, step, body) \
  _Pragma("unroll") for (uint i = first; i < end; i += step) { body; }
#else
#define ONE_TURN(i, value, end, body) if (value < end) { const uint i = value; body; }
#define FOUR_TURNS(i, first, end, step, body)                                   \
  ONE_TURN(i, first, end, body)            ONE_TURN(i, first + step, end, body) \
  ONE_TURN(i, first + 2 * step, end, body) ONE_TURN(i, first + 3 * step, end, body)
#define UNROLLED_FOR(i, first, end, step, body)    \
  FOUR_TURNS(i, first, end, step, body)            \
  FOUR_TURNS(i, first + 4 * step, end, step, body) \
  FOUR_TURNS(i, first + 8 * step, end, step, body)
#endif
// clang-format on

INLINE uint swap_bytes(uint x) {
  return as_uint(as_uchar4(x).s3210);
}

INLINE ulong swap_bytes64(ulong x) {
  return upsample(swap_bytes((uint)x), swap_bytes((uint)(x >> 32)));
}

// (x & keep) | set. With two constants, NVIDIA's compiler would make two instructions of it.
INLINE uint keep_and_set(uint x, uint keep, uint set) {
#ifdef NVIDIA_PTX
  __asm__("lop3.b32 %0, %0, %1, %2, 0xea;" : "+r"(x) : "r"(keep), "r"(set));
  return x;
#else
  return (x & keep) | set;
#endif
}

// By a constant index, modulo 4.
INLINE uint word_of(uint4 words, uint index) {
  return index & 2 ? (index & 1 ? words.w : words.z) : (index & 1 ? words.y : words.x);
}

// To the left, modulo 32.
INLINE uint rotate32(uint x, uint bits) {
#ifdef NVIDIA_PTX
  __asm__("shf.l.wrap.b32 %0, %0, %0, %1;" : "+r"(x) : "r"(bits));
  return x;
#else
  return rotate(x, bits % 32);
#endif
}

// To the left, by a constant. Left to themselves, the compilers take more than two instructions.
INLINE ulong rotate64(ulong x, uint bits) {
#if defined(NVIDIA_PTX) || defined(AMD_GCN)
  const uint2 in = bits & 32 ? as_uint2(x).yx : as_uint2(x);
  if (bits % 32 == 0) return as_ulong(in);
#endif
#ifdef NVIDIA_PTX
  uint low, high;
  __asm__("shf.l.wrap.b32 %0, %1, %2, %3;" : "=r"(low) : "r"(in.y), "r"(in.x), "r"(bits));
  __asm__("shf.l.wrap.b32 %0, %1, %2, %3;" : "=r"(high) : "r"(in.x), "r"(in.y), "r"(bits));
  return upsample(high, low);
#elif defined(AMD_GCN)
  return as_ulong(in << bits | in.yx >> -bits);
#else
  return rotate(x, (ulong)bits);
#endif
}

// NVIDIA's compiler saves registers by putting each load off until its first use, and so waits for memory
// once for each. It cannot do that to loads that end a loop's body and are followed by this.
INLINE void keep_loads_here(void) {
#ifdef NVIDIA_PTX
  __asm__ volatile("" ::: "memory");
#endif
}

// A hint that these 128 bytes will soon be read.
INLINE void fetch_ahead(const global void* address) {
#ifdef NVIDIA_PTX
  __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

// One byte of a word times a constant under 256, plus an offset.
INLINE uint scale_byte(uint word, uint byte, uint factor, uint offset) {
#ifdef NVIDIA_PTX
  uint result;
  __asm__("dp4a.u32.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(word), "r"(factor << 8 * byte), "r"(offset));
  return result;
#else
  return (word >> 8 * byte & 0xff) * factor + offset;
#endif
}

// Good to a few units in the last place.
INLINE float reciprocal(float x) {
#ifdef NVIDIA_PTX
  return native_recip(x);
#else
  return 1 / x;
#endif
}
