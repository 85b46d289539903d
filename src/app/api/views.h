#pragma once

// What the API shows of a snapshot.

#include <deque>
#include <string>
#include <utility>
#include "app/snapshot.h"
#include "base/json.h"
#include "settings/watching.h"

namespace sluice {

struct ApiState {
  HttpSettings settings;
  Snapshot now;
  double highest_rate = 0;
  std::deque<std::pair<double, double>> history;  // Uptime and rate.
};

// As XMRig has them. The first version of the summary has a row for each GPU.
Json summary_of(const ApiState& state, int version);
Json backends_of(const Snapshot& now);

// In Prometheus's text format.
std::string metrics_of(const Snapshot& now);

}  // namespace sluice
