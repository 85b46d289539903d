#include "backend/opencl/search/scratch.h"

#include <algorithm>

namespace sluice::opencl {

Scratch::Scratch(const GpuContext& gpu, const Plan& plan) {
  const std::uint32_t groups = (plan.intensity + plan.worksize - 1) / plan.worksize;
  const std::uint64_t groups_per_buffer = gpu.device().max_buffer / (plan.scratch->bytes() * plan.worksize);
  capacity_ = groups * plan.worksize;
  per_buffer_ = static_cast<cl_uint>(std::min<std::uint64_t>(groups, groups_per_buffer)) * plan.worksize;
  for (cl_uint first = 0; first < capacity_; first += per_buffer_) {
    buffers_.push_back(gpu.allocate(std::min(per_buffer_, capacity_ - first) * plan.scratch->bytes()));
  }
}

Kernel& Scratch::bind_to(Kernel& kernel) const {
  return kernel.bind(capacity_, per_buffer_, buffers_);
}

}  // namespace sluice::opencl
