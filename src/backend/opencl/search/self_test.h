// No program mines before it has given a known answer.
#pragma once

#include "backend/opencl/search/searcher.h"

namespace sluice::opencl {

// Searches a batch of up to `hashes` whose last nonce is the known answer's. Throws WrongAnswer.
// Where the hash depends on the height, and another is given than the known answer's, the CPU supplies it.
void self_test(Searcher& searcher, std::uint32_t hashes, std::optional<std::uint64_t> height,
               const Stop& stop);

struct SearcherRequest {
  const Device& device;
  const Algorithm& algorithm;
  KernelSettings wanted;
  ProgramCache& cache;
  Log log;
  const Stop& stop;
  std::optional<std::uint64_t> height;  // That will be mined first.
  unsigned failures = 0;                // Of earlier searchers, each of which makes this one smaller.
  BuildControl build_control;
};

// Builds and proves a searcher. If that fails, it tries in turn: the source in place of a cached binary,
// portable code in place of the vendor's fast path, and the plainest kernel unless the user chose one.
std::unique_ptr<Searcher> open_searcher(const SearcherRequest& request);

// The same kernels with memory for one work-group, for single hashes: the GPU may be mining meanwhile.
std::unique_ptr<Searcher> open_small_searcher(SearcherRequest request);

}  // namespace sluice::opencl
