#pragma once

#include <cstdint>
#include <mutex>
#include <optional>

namespace sluice {

// The nonces that a job leaves to the miner.
struct NonceSpace {
  unsigned free_bits = 0;    // The low bits, which the miner may count in.
  std::uint64_t prefix = 0;  // The bits above them, in place, which the pool has fixed.
  std::uint64_t rolls = 1;   // How many inputs the job has, each with all these nonces.
};

struct NonceRange {
  std::uint64_t roll = 0;
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

// Hands out every nonce of a space once, to any thread.
class NonceAllocator {
 public:
  // Counting begins at the low bits of `start`, and goes round once for each roll.
  NonceAllocator(const NonceSpace& space, std::uint64_t start);

  // Between 1 and `wanted` nonces in a row, or nothing once all are used.
  std::optional<NonceRange> take(std::uint64_t wanted);

 private:
  std::mutex mutex_;
  NonceSpace space_;
  std::uint64_t mask_;
  std::uint64_t start_;
  std::uint64_t used_ = 0;  // Within this roll.
  std::uint64_t roll_ = 0;
};

}  // namespace sluice
