// How a kernel reports hashes. The host's side is results.h.

#define MAX_FOUND 255

typedef struct {
  ulong target;  // For the top 64 bits of a hash.
  uint count;    // Of hashes in the batch. Any beyond it only fill the last work-group.
  uint probe;    // The hash that is reported whatever its value.
} Search;

typedef struct {
  uint index;
  uint hash[8];
  uint mix[8];
} Entry;

typedef struct {
  uint count;  // May pass MAX_FOUND, which tells the host how many were lost.
  uint probed;
  uint hosts_running;  // These two are for the guests of guest.cl.
  uint hashes;
  Entry probe;
  Entry found[MAX_FOUND];
} Results;

INLINE void write_entry(global Entry* entry, uint index, uint8 hash, uint8 mixed) {
  entry->index = index;
  vstore8(hash, 0, entry->hash);
  vstore8(mixed, 0, entry->mix);
}

// `top` is the top 64 bits of the hash, read as its algorithm reads it.
INLINE void report(global Results* results, Search search, uint index, ulong top, uint8 hash, uint8 mixed) {
  if (index == search.probe) {
    write_entry(&results->probe, index, hash, mixed);
    results->probed = 1;
  }
  if (top <= search.target && index < search.count) {
    const uint slot = atomic_inc(&results->count);
    if (slot < MAX_FOUND) write_entry(&results->found[slot], index, hash, mixed);
  }
}

// Unlike vload8, it lets the array stay in registers.
INLINE uint8 eight_words(const uint* x) {
  return (uint8)(x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]);
}
