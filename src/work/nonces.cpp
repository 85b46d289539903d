#include "work/nonces.h"

#include <algorithm>

namespace sluice {

NonceAllocator::NonceAllocator(const NonceSpace& space, std::uint64_t start)
    : space_(space),
      mask_(space.free_bits >= 64 ? UINT64_MAX : (std::uint64_t{1} << space.free_bits) - 1),
      start_(start) {}

std::optional<NonceRange> NonceAllocator::take(std::uint64_t wanted) {
  const std::scoped_lock lock(mutex_);
  if (roll_ == space_.rolls || wanted == 0) return std::nullopt;
  const std::uint64_t first = (start_ + used_) & mask_;
  // Counted less one, since a space of 2^64 does not fit the type.
  const std::uint64_t extra = std::min({wanted - 1, mask_ - first, mask_ - used_});
  const NonceRange range{.roll = roll_, .first = (space_.prefix & ~mask_) | first, .count = extra + 1};
  used_ = (used_ + range.count) & mask_;
  if (used_ == 0) ++roll_;
  return range;
}

}  // namespace sluice
