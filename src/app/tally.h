#pragma once

#include <map>
#include <vector>

#include "backend/gpu.h"
#include "net/session.h"

namespace sluice {

struct ShareCounts {
  std::uint64_t accepted = 0;
  std::uint64_t rejected = 0;
};

// The pool's answers, in all and for each GPU.
class Tally {
 public:
  void count(const ShareResult& result) {
    for (ShareCounts* counts : {&total_, &by_gpu_[result.share.gpu]}) {
      ++(result.accepted ? counts->accepted : counts->rejected);
    }
  }

  ShareCounts total() const { return total_; }
  ShareCounts of(std::size_t gpu) const { return by_gpu_.contains(gpu) ? by_gpu_.at(gpu) : ShareCounts{}; }

 private:
  ShareCounts total_;
  std::map<std::size_t, ShareCounts> by_gpu_;
};

}  // namespace sluice
