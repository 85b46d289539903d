// What every program includes first. The host sets these options from a GPU's settings:
//   WORKSIZE       hashes in a work-group, from 1
//   LANES          work-items that share a hash
//   VECTORS        nonces for each work-item: 1, 2 or 4, where the algorithm has the setting
//   STRIDED_INDEX, MEM_CHUNK    see scratch.cl
//   NVIDIA_PTX or AMD_GCN       defined to use that vendor's instructions

#define INLINE static inline __attribute__((always_inline))

// A kernel with so many work-items for each hash.
#define KERNEL(lanes) kernel __attribute__((reqd_work_group_size(WORKSIZE * (lanes), 1, 1)))

INLINE uint swap_bytes(uint x) {
  return as_uint(as_uchar4(x).s3210);
}

INLINE ulong swap_bytes64(ulong x) {
  return upsample(swap_bytes((uint)x), swap_bytes((uint)(x >> 32)));
}
