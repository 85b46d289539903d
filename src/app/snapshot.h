#pragma once

#include <vector>
#include "app/tally.h"
#include "backend/rig/card.h"
#include "net/pool/client.h"

namespace sluice {

// A miner's state at one moment, for reports and the API.
struct Snapshot {
  Seconds uptime{};
  bool paused = false;
  const Algorithm* algorithm = nullptr;
  JobPtr job;
  std::vector<opencl::Device> devices;
  std::vector<CardStatus> gpus;  // In the same order.
  Tally tally;
  ConnectionStatus connection;

  // For each window, the sum over the GPUs that have a rate for it.
  Rates total_rates() const {
    Rates total;
    for (const CardStatus& gpu : gpus) {
      for (std::size_t window = 0; window < total.size(); ++window) {
        if (gpu.rates[window] && !gpu.retired) total[window] = total[window].value_or(0) + *gpu.rates[window];
      }
    }
    return total;
  }
};

}  // namespace sluice
