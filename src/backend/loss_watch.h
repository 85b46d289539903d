#pragma once

#include <optional>

namespace sluice {

// A batch that a new job cuts short earns nothing. This tells when that takes a large part of the work.
class LossWatch {
 public:
  void count_work(double hashes) { worked_ += hashes; }
  void count_kept(double hashes) { kept_ += hashes; }

  // For each job that voids the one before. Every few jobs it gives the part lost, if that is large.
  std::optional<double> count_new_job();

 private:
  double worked_ = 0;
  double kept_ = 0;
  unsigned jobs_ = 0;
};

}  // namespace sluice
