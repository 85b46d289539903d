#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include "net/pool/session.h"

namespace sluice {

struct ShareCounts {
  std::uint64_t accepted = 0;
  std::uint64_t rejected = 0;
};

// The pool's answers, in all and for each GPU.
struct Tally {
  ShareCounts total;
  std::map<std::size_t, ShareCounts> by_gpu;
  double hashes = 0;              // That the accepted shares stand for.
  std::array<double, 10> best{};  // In hashes, the highest first.
  Seconds latency{};              // Of the last answer.

  void count(const ShareResult& result) {
    for (ShareCounts* counts : {&total, &by_gpu[result.share.gpu]})
      ++(result.accepted ? counts->accepted : counts->rejected);
    latency = result.latency;
    if (!result.accepted) return;
    hashes += result.share.job->target.expected_hashes();
    best.back() = std::max(best.back(), result.share.difficulty() * result.share.job->hashes_per_difficulty);
    std::ranges::sort(best, std::greater());
  }

  ShareCounts of(std::size_t gpu) const { return by_gpu.contains(gpu) ? by_gpu.at(gpu) : ShareCounts{}; }
};

}  // namespace sluice
