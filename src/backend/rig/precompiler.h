#pragma once

#include <cstdint>
#include <future>
#include <optional>

#include "backend/opencl/search/self_test.h"

namespace sluice {

// Compiles the kernels for other settings into the cache, on a thread of its own, while the GPU mines on. It
// launches nothing. Its end waits for a compile that is under way.
class Precompiler {
 public:
  // True once the kernels that `tuning` needs have been compiled, or have failed to. It never waits.
  bool compile(const opencl::GpuContext& gpu, opencl::SearcherRequest request, const KernelSettings& tuning,
               std::optional<std::uint64_t> height);

 private:
  const Algorithm* algorithm_ = nullptr;
  KernelSettings tuning_;
  std::future<void> compiling_;
};

}  // namespace sluice
