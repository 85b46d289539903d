#pragma once

#include <vector>

#include "backend/opencl/search/plan.h"

namespace sluice::opencl {

// The scratchpads of a batch, over as many buffers as the device's limit on one buffer demands.
class Scratch {
 public:
  Scratch(const GpuContext& gpu, const Plan& plan);

  // The intensity, rounded up to whole work-groups: the spare hashes run too, and are not reported.
  std::uint32_t capacity() const { return capacity_; }

  // Gives a kernel its SCRATCH_PARAMETERS.
  Kernel& bind_to(Kernel& kernel) const;

 private:
  cl_uint capacity_;
  cl_uint per_buffer_;
  std::vector<Buffer> buffers_;
};

}  // namespace sluice::opencl
