#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "work/job.h"

namespace sluice::opencl {

// Consecutive nonces that a device hashes together.
struct Batch {
  Bytes input;  // With the first nonce in place.
  std::uint64_t height = 0;
  std::uint32_t count = 1;
  std::uint64_t target = 0;  // A hash is found if its top 64 bits are at most this.
  std::uint32_t probe = 0;   // This hash is reported whatever its value, to show that the batch really ran.

  JobPtr job;  // Null for a test.
  NonceRange nonces;
};

struct Found {
  std::uint32_t index = 0;  // In the batch.
  Digest digest;
};

struct BatchResult {
  std::vector<Found> found;
  std::uint32_t overflow = 0;  // Found beyond what the buffer holds.
  std::optional<Found> probe;
};

}  // namespace sluice::opencl
