#pragma once

#include <cstdint>
#include <optional>
#include "base/clock.h"

namespace sluice {

// A batch that a new job cuts short earns nothing. This finds the size at which batches end between jobs.
class BatchSizer {
 public:
  // Sizes are whole groups. With `most` as the group, it only reports.
  BatchSizer(std::uint32_t most, std::uint32_t group) : most_(most), group_(group), size_(most) {}

  std::uint32_t size() const { return size_; }

  // True if the first batch turns out so slow that it is better begun again, at the new size.
  bool count_launch(double hashes, Seconds time);
  void count_finished_batch(std::uint32_t hashes);
  // For each job that voids the one before. Every few jobs it gives the part lost, if that is large.
  std::optional<double> count_new_job();

 private:
  void resize(double hashes);

  std::uint32_t most_;
  std::uint32_t group_;
  std::uint32_t size_;
  std::optional<Seconds> trial_ = Seconds{0};  // Of the first launches.
  double worked_ = 0;
  double kept_ = 0;
  double kept_in_job_ = 0;
  unsigned jobs_ = 0;
};

}  // namespace sluice
