// What the API shows of a snapshot.
#pragma once

#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "app/stats/snapshot.h"
#include "base/json.h"
#include "settings/watching.h"

namespace sluice {

// A group's rates since it turned to its algorithm.
struct RateHistory {
  using Samples = std::deque<std::pair<double, double>>;  // Uptime and rate.

  const Algorithm* algorithm = nullptr;
  double highest = 0;
  Samples hour;
  Samples day;

  void add(Seconds uptime, const GroupSnapshot& group);
};

struct ApiState {
  HttpSettings settings;
  Snapshot now;
  std::vector<RateHistory> histories;  // For each group.
};

Json json_of(const RateHistory::Samples& samples);

// As XMRig has them, with sluice's own members added. The summary describes the first group, and its first
// version has a row for each GPU.
Json summary_of(const ApiState& state, int version);
Json backends_of(const Snapshot& now);

// In Prometheus's text format.
std::string metrics_of(const Snapshot& now);

}  // namespace sluice
