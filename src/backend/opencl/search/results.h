#pragma once

#include <array>

#include "backend/opencl/programs/gpu_context.h"
#include "backend/opencl/search/batch.h"

namespace sluice::opencl {

// `Search` of cl/results.cl.
struct Search {
  explicit Search(const Batch& batch) : target(batch.target), count(batch.count), probe(batch.probe) {}
  cl_ulong target;
  cl_uint count;
  cl_uint probe;
};

// The buffer that kernels report into, and its way back to the host.
class Results {
 public:
  static constexpr std::size_t max_found = 255;
  static constexpr std::size_t max_pending = 16;

  Results(GpuContext& gpu, bool with_mix);
  ~Results();
  Results(const Results&) = delete;
  Results& operator=(const Results&) = delete;

  const Buffer& buffer() const { return buffer_; }
  void clear();

  // Once a fetch is done, `take` gives what it fetched, in the order of the fetches.
  Pending fetch();
  BatchResult take();

 private:
  // These two mirror cl/results.cl.
  struct Entry {
    cl_uint index;
    Hash hash;
    Hash mix;
  };
  struct Record {
    cl_uint count;
    cl_uint probed;
    Entry probe;
    std::array<Entry, max_found> found;
  };

  GpuContext& gpu_;
  bool with_mix_;
  Buffer buffer_;
  Buffer staging_;
  Record* copies_;
  std::size_t fetched_ = 0;
  std::size_t taken_ = 0;
};

}  // namespace sluice::opencl
