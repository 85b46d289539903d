// What the API shows of a snapshot.
#pragma once

#include <string>
#include <vector>

#include "app/stats/history.h"
#include "app/stats/snapshot.h"
#include "base/json.h"
#include "config/invocation.h"

namespace sluice {

struct ApiState {
  HttpSettings settings;
  Snapshot now;
  std::vector<HashrateHistory> histories;  // For each group.
  History temperature;                     // Of the hottest GPU.
  History power;                           // Of all GPUs together.
  Clock::time_point refreshed_at;
};

// In XMRig's layout, with sluice's own members added. The summary describes the first group, and version 1
// of it has a row for each GPU.
Json summary_of(const ApiState& state, int version);
Json backends_of(const Snapshot& now);

// The answer to /health, which needs no token and so tells nothing more.
struct Health {
  bool is_healthy = false;
  std::string_view state;
};
Health health_at(Clock::time_point time, const ApiState& state);

// In Prometheus's text format.
std::string metrics_of(const Snapshot& now);

}  // namespace sluice
