// What goes into a search kernel, and what comes back.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "backend/opencl/dag/dag.h"
#include "work/job.h"

namespace sluice::opencl {

// Consecutive nonces that a GPU hashes together.
struct Batch {
  Bytes input;  // With the first nonce in place.
  std::uint64_t height = 0;
  std::uint32_t count = 1;
  std::uint64_t target = 0;  // A hash is found if its top 64 bits are at most this.
  std::uint32_t probe = 0;   // This hash is reported whatever its value, to show that the batch really ran.

  JobPtr job;  // Null for a test.
  NonceRange nonces;

  // The searcher sets these: the DAG of this height, and the next one while that is being prefetched.
  std::shared_ptr<Dag> dag, next_dag;
};

// In dual mining, the second coin's part in one launch. It hashes as many of the batch's nonces as it has
// time for.
struct Guest {
  static std::uint32_t work_items(std::uint32_t intensity, const Device& device) {
    return 32 * intensity * device.compute_units;
  }

  Batch batch;
  std::uint32_t intensity = 1;
  const Buffer* results = nullptr;  // The searcher sets this.
};

struct Found {
  std::uint32_t index = 0;  // In the batch.
  Digest digest;
};

struct BatchResult {
  std::vector<Found> found;
  std::uint32_t overflow = 0;  // Found beyond what the buffer holds.
  std::optional<Found> probe;
  std::uint32_t guest_hashes = 0;  // How many a guest has made.
};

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
    cl_uint hosts_running;
    cl_uint hashes;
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
