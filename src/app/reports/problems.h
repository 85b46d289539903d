#pragma once

#include <string>
#include <vector>

#include "app/stats/snapshot.h"

namespace sluice {

struct Problem {
  std::string text;
  std::vector<std::size_t> gpus;  // Empty if the problem is a pool's, or a missing GPU.
  bool is_fault = true;           // False for throttling, which is usual under a power limit.
};

// What is wrong with the rig now, the worst first. GPUs with the same problem share one entry.
std::vector<Problem> find_problems(const Snapshot& now);

}  // namespace sluice
