// What the API shows of a snapshot.
#pragma once

#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "app/stats/snapshot.h"
#include "base/json.h"
#include "config/invocation.h"

namespace sluice {

// A group's hashrates since it began its current algorithm.
struct HashrateHistory {
  using Samples = std::deque<std::pair<double, double>>;  // Uptime and hashrate.

  const Algorithm* algorithm = nullptr;
  double highest = 0;
  Samples hour;
  Samples day;
};

struct ApiState {
  HttpSettings settings;
  Snapshot now;
  std::vector<HashrateHistory> histories;  // For each group.
};

// In XMRig's layout, with sluice's own members added. The summary describes the first group, and version 1
// of it has a row for each GPU.
Json summary_of(const ApiState& state, int version);
Json backends_of(const Snapshot& now);

// In Prometheus's text format.
std::string metrics_of(const Snapshot& now);

}  // namespace sluice
