#pragma once

#include <cstdint>

#include "base/bytes.h"

namespace sluice {

// The largest hash, as a 256-bit number, that is still a share.
class Target {
 public:
  Target() = default;  // Only the hash zero meets it.

  static Target from_number(const Hash& number, ByteOrder order);

  // Met when the top 64 bits of a hash are strictly below `bound`, which must not be zero.
  static Target below(std::uint64_t bound);

  // Met by one hash in `hashes`, on average.
  static Target one_in(double hashes);

  // That part of 2^256, up to all of it.
  static Target of_fraction(double fraction);

  bool met_by(const Hash& hash, ByteOrder order) const;

  // What a kernel compares with, by <=. The full test is left to the CPU.
  std::uint64_t top_bits() const;

  double expected_hashes() const;
  const Hash& big_endian() const { return number_; }

  bool operator==(const Target&) const = default;

 private:
  Hash number_{};
};

}  // namespace sluice
