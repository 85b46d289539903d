// How the work-items that share a hash read each other's values. A team is `width` neighbours, a power of
// two, and a lane counts modulo that. All work-items of a group must make the same calls, since the portable
// code has barriers.

#if defined(NVIDIA_PTX) || defined(AMD_GCN)

// Registers are read directly, so the exchange is only a token.
typedef int Exchange;
#define UNROLL_SHUFFLES_BY_4 _Pragma("unroll 4")
#define DECLARE_EXCHANGE(name, items) const Exchange name = 0

INLINE uint lane_read(Exchange exchange, uint value, uint lane, uint width) {
#ifdef NVIDIA_PTX
  uint result;
  __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, %3, 0xffffffff;"
                   : "=r"(result)
                   : "r"(value), "r"(lane), "r"((32 - width) << 8 | 31));
  return result;
#else
  const uint self = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
  return __builtin_amdgcn_ds_bpermute(((self & -width) | lane % width) * 4, value);
#endif
}

INLINE ulong lane_read64(Exchange exchange, ulong value, uint lane, uint width) {
  const uint2 halves = as_uint2(value);
  return as_ulong(
      (uint2)(lane_read(exchange, halves.x, lane, width), lane_read(exchange, halves.y, lane, width)));
}

// What a lane has stored, the others of its team can now load.
INLINE void lanes_sync(void) {
#ifdef NVIDIA_PTX
  __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
#else
  // A team lies within one wave. mem_fence() would wait for every store, and then drop the cache.
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#endif
}

INLINE ulong2 lane_read128(Exchange exchange, ulong2 value, uint lane, uint width) {
  return (ulong2)(lane_read64(exchange, value.x, lane, width), lane_read64(exchange, value.y, lane, width));
}

INLINE uint4 lanes_read_four(Exchange exchange, uint value, uint4 lanes, uint width) {
  return (uint4)(lane_read(exchange, value, lanes.x, width), lane_read(exchange, value, lanes.y, width),
                 lane_read(exchange, value, lanes.z, width), lane_read(exchange, value, lanes.w, width));
}

INLINE ulong3 lanes_gather(Exchange exchange, ulong3 values, uint3 lanes, uint width) {
  return (ulong3)(lane_read64(exchange, values.x, lanes.x, width),
                  lane_read64(exchange, values.y, lanes.y, width),
                  lane_read64(exchange, values.z, lanes.z, width));
}

#else

typedef local ulong* Exchange;
// Each further barrier in a loop costs a CPU's compiler seconds.
#define UNROLL_SHUFFLES_BY_4 _Pragma("unroll 1")
#define DECLARE_EXCHANGE(name, items) local ulong name[3 * (items)]

// The second barrier keeps the next write from overtaking a slow reader: lanes need not run in lockstep.
INLINE ulong lane_read64(Exchange exchange, ulong value, uint lane, uint width) {
  const uint self = get_local_id(0);
  exchange[self] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = exchange[(self & -width) | lane % width];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

INLINE uint lane_read(Exchange exchange, uint value, uint lane, uint width) {
  return (uint)lane_read64(exchange, value, lane, width);
}

INLINE void lanes_sync(void) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Its barriers also order global memory: a lane may next overwrite what the others have loaded.
INLINE ulong2 lane_read128(Exchange exchange, ulong2 value, uint lane, uint width) {
  const uint self = get_local_id(0);
  vstore2(value, self, exchange);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  value = vload2((self & -width) | lane % width, exchange);
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

// One value, from each of four lanes.
INLINE uint4 lanes_read_four(Exchange exchange, uint value, uint4 lanes, uint width) {
  const uint self = get_local_id(0);
  exchange[self] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint4 from = (self & -width) | lanes % width;
  const uint4 values =
      (uint4)((uint)exchange[from.x], (uint)exchange[from.y], (uint)exchange[from.z], (uint)exchange[from.w]);
  barrier(CLK_LOCAL_MEM_FENCE);
  return values;
}

// Three values at once, each from a lane of its own.
INLINE ulong3 lanes_gather(Exchange exchange, ulong3 values, uint3 lanes, uint width) {
  const uint self = get_local_id(0);
  vstore3(values, self, exchange);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint3 from = ((self & -width) | lanes % width) * 3;
  values = (ulong3)(exchange[from.x], exchange[from.y + 1], exchange[from.z + 2]);
  barrier(CLK_LOCAL_MEM_FENCE);
  return values;
}

#endif

INLINE uint4 lane_read_words(Exchange exchange, uint4 words, uint lane, uint width) {
  return as_uint4(lane_read128(exchange, as_ulong2(words), lane, width));
}

// Each even work-item trades values with the one after it.
INLINE uint8 trade_in_pair(Exchange exchange, uint8 words) {
  const uint partner = ~get_local_id(0) % 2;
  const ulong4 x = as_ulong4(words);
  return as_uint8(
      (ulong4)(lane_read128(exchange, x.lo, partner, 2), lane_read128(exchange, x.hi, partner, 2)));
}
