// Dual mining. A kernel that waits on memory leaves most of the arithmetic idle, so its launch can hold a
// second kind of work-group, the guests, which hash Quantus for as long as the host's groups are running. The
// option GUEST turns that on. Without it, these macros leave the kernel as it is.
//
// A kernel joins by ending its parameters with GUEST_PARAMETERS, by putting its work between BEGIN_HOST and
// END_HOST, and by using HOST_GROUP and HOST_ID in place of get_group_id(0) and get_global_id(0).

#ifndef GUEST

#define GUEST_PARAMETERS
#define BEGIN_HOST
#define END_HOST
#define HOST_GROUP get_group_id(0)
#define HOST_ID get_global_id(0)

#else

#include "quantus/search.cl"

// NVIDIA's compiler heeds a limit on registers only in a kernel that names no size of work-group.
#ifdef LIMITS_REGISTERS
#undef KERNEL
#define KERNEL(lanes) kernel
#endif

typedef struct {
  NonceLine line;
  Search search;
  uint first_group;  // The guests are so many groups from here on, and the hosts are the rest.
  uint groups;
} Guest;

INLINE uint count_hosts(global Results* results) {
#ifdef NVIDIA_PTX
  return *(volatile global uint*)&results->hosts_running;
#else
  return atomic_or(&results->hosts_running, 0);  // A volatile load may come from a stale cache.
#endif
}

// A guest waits for nothing: it goes on only while some host group has started and not ended. Where groups
// run one by one it makes two hashes, or goes as far as the probe. The line's length bounds it in any case.
INLINE void hash_as_guest(global Results* results, const Guest* guest) {
  const uint items = guest->groups * WORKSIZE;
  const uint least = max(2 * items - 1, guest->search.probe);
  uint distance = (uint)get_global_id(0) - guest->first_group * WORKSIZE;
  for (uint hosts = 0; distance < guest->line.length && (distance <= least || hosts > 0); distance += items) {
    hosts = count_hosts(results);  // It arrives during the hash.
    search_nonce(results, &guest->line, guest->search, distance);
  }
  atomic_add(&results->hashes, distance / items);
}

#define GUEST_PARAMETERS , global Results *guest_results, Guest guest
#define BEGIN_HOST                                                \
  if ((uint)get_group_id(0) - guest.first_group < guest.groups) { \
    hash_as_guest(guest_results, &guest);                         \
    return;                                                       \
  }                                                               \
  if (get_local_id(0) == 0) atomic_inc(&guest_results->hosts_running)
#define END_HOST \
  if (get_local_id(0) == 0) atomic_dec(&guest_results->hosts_running)
#define HOST_GROUP ((uint)get_group_id(0) - (get_group_id(0) < guest.first_group ? 0 : guest.groups))
#define HOST_ID (HOST_GROUP * WORKSIZE + (uint)get_local_id(0))

#endif
