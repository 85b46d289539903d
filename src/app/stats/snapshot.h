#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/stats/earnings.h"
#include "app/stats/pool_stats.h"
#include "backend/rig/gpu_status.h"
#include "crypto/coin.h"
#include "net/pool/pool_client.h"

namespace sluice {

// Something that a rig's owner would want to hear of.
struct Event {
  std::string_view kind;  // As in SLUICE_EVENT.
  std::string text;
  std::vector<std::size_t> gpus;  // The GPUs concerned. Empty means all.
  std::string pool;               // Set for a pool's own events.
  Seconds uptime{};
  std::chrono::system_clock::time_point time = std::chrono::system_clock::now();
};

// The records of the whole run, which outlast any change to the pool groups.
struct Journal {
  static constexpr std::size_t events_kept = 100;

  std::deque<Event> events;
  std::map<std::string, ShareCounts> by_pool;
  double joules = 0;  // Used by the GPUs that report their power.

  void add(Event event) {
    events.push_back(std::move(event));
    if (events.size() > events_kept) events.pop_front();
  }
};

struct GroupSnapshot {
  std::string name;                // "group 2" or "dual". Empty for the only main group.
  std::vector<std::string> pools;  // In the order of the settings.
  const Algorithm* algorithm = nullptr;
  const Coin* coin = nullptr;  // Null if neither the settings nor the wallet tell it.
  JobPtr job;
  std::vector<GpuStatus> gpus;
  PoolStats stats;
  ConnectionStatus connection;
  // It mines the second coin of GPUs that are also in a main group. Their sensors and errors are only there.
  bool is_dual = false;
  std::string worker;  // This rig's name at the pool, if it has one.

  std::string prefix() const { return name.empty() ? "" : name + ": "; }
  std::string number() const { return name.substr(name.find(' ') + 1); }
  std::string coin_name() const;  // The ticker, or else the algorithm's name.
  bool is_on_backup() const { return job && connection.rank > 0; }

  // For each window, the sum over the GPUs that have a hashrate for it.
  Hashrates total_hashrates() const;
  // The sum of each GPU's current hashrate.
  std::optional<double> current_rate() const;
  std::optional<Seconds> time_between_shares() const;
  // Why none of the group's GPUs is mining. Empty if any is.
  std::string halt() const;
};

// One of the coins that a GPU mines. It points into a Snapshot.
struct MinedCoin {
  const GroupSnapshot* group;
  const GpuStatus* gpu;
};

// A miner's state at one moment, for reports and the API.
struct Snapshot {
  Seconds uptime{};
  bool paused = false;                              // The user has paused the whole miner.
  std::vector<GroupSnapshot> groups;                // The main ones first.
  std::vector<std::string> missing;                 // GPUs that the settings name, and the machine lacks.
  std::map<std::size_t, std::string> lost_sensors;  // By GPU: the temperatures that can no longer be read.
  Journal journal;
  std::optional<ProfitEstimate> profit;

  std::map<std::size_t, std::vector<MinedCoin>> by_gpu() const;
  std::optional<double> watts() const;    // Of all GPUs together.
  std::optional<double> celsius() const;  // Of the hottest core.
};

}  // namespace sluice
