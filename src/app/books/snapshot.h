#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/books/journal.h"
#include "app/books/tally.h"
#include "backend/rig/card_status.h"
#include "net/pool/client.h"

namespace sluice {

struct GroupSnapshot {
  std::string name;                // "group 2", or empty if it is the only one.
  std::vector<std::string> pools;  // In the order of the settings.
  const Algorithm* algorithm = nullptr;
  JobPtr job;
  std::vector<CardStatus> gpus;
  Tally tally;
  ConnectionStatus connection;

  std::string prefix() const { return name.empty() ? "" : name + ": "; }
  std::string number() const { return name.substr(name.find(' ') + 1); }

  // For each window, the sum over the GPUs that have a rate for it.
  Rates total_rates() const;
  // The sum of each GPU's current rate.
  std::optional<double> current_rate() const;
  std::optional<Seconds> time_between_shares() const;
  // Why none of its cards is to hash. Empty: some card is.
  std::string halt() const;
};

// A miner's state at one moment, for reports and the API.
struct Snapshot {
  Seconds uptime{};
  bool paused = false;  // As a whole, on request.
  std::vector<GroupSnapshot> groups;
  std::vector<std::string> missing;  // Cards that the settings name, and the machine lacks.
  Journal journal;
};

}  // namespace sluice
