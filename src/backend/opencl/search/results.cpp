#include "backend/opencl/search/results.h"

#include <algorithm>
#include <cstddef>

namespace sluice::opencl {

Results::Results(GpuContext& gpu, bool with_mix)
    : gpu_(gpu),
      with_mix_(with_mix),
      buffer_(gpu.allocate(sizeof(Record))),
      staging_(gpu.allocate(max_pending * sizeof(Record), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR)),
      copies_(static_cast<Record*>(gpu.map(staging_, max_pending * sizeof(Record)))) {}

Results::~Results() {
  gpu_.unmap(staging_, copies_);
}

void Results::clear() {
  gpu_.clear(buffer_, offsetof(Record, probe));
}

Pending Results::fetch() {
  Record& copy = copies_[fetched_++ % max_pending];
  // A read that silently does nothing must not bring an old batch's results back.
  copy.count = copy.probed = 0;
  return gpu_.read_later(buffer_, &copy, sizeof copy);
}

BatchResult Results::take() {
  const Record& record = copies_[taken_++ % max_pending];
  const auto convert = [this](const Entry& entry) {
    return Found{.index = entry.index,
                 .digest = {.hash = entry.hash, .mix = with_mix_ ? std::optional(entry.mix) : std::nullopt}};
  };
  BatchResult result;
  const std::uint32_t kept = std::min<std::uint32_t>(record.count, max_found);
  for (std::uint32_t i = 0; i < kept; ++i) result.found.push_back(convert(record.found[i]));
  result.guest_hashes = record.hashes;
  result.overflow = record.count - kept;
  if (record.probed != 0) result.probe = convert(record.probe);
  return result;
}

}  // namespace sluice::opencl
