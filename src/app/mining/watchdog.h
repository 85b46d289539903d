#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <utility>

#include "app/mining/pool_group.h"
#include "app/supervision/alarms.h"
#include "backend/rig/rig.h"

namespace sluice {

// Restarts a GPU whose hashrate has fallen or that finds no shares, and a connection that earns none. It is
// for the loop's thread.
class Watchdog {
 public:
  using Teller = std::function<void(Event)>;

  Watchdog(Rig& rig, Log log, Teller tell) : rig_(rig), log_(std::move(log)), tell_(std::move(tell)) {}

  // New settings may change any hashrate, so the usual ones are learned anew.
  void configure(Seconds timeout);

  // `hashes` are those that each GPU has made in this time.
  void count_time(Seconds time, PoolGroup& group, const GroupSnapshot& now,
                  const std::map<std::size_t, double>& hashes);
  void count_find(const PoolGroup& group, std::size_t gpu);
  void count_accepted(const PoolGroup& group) { groups_.erase(&group); }

 private:
  struct GpuWatch {
    const Algorithm* algorithm = nullptr;
    std::uint32_t duty_cycle = 100;
    CoinHashrateAlarm pace;
    NoSharesAlarm silence;
  };
  struct GroupWatch {
    NoSharesAlarm silence;
    std::uint64_t finds = 0;  // Since the last accepted share.
  };

  void watch_gpu(Seconds time, bool is_dual, const GpuStatus& gpu, double hashes, double expected_shares);
  void warn(Event event) const;

  Rig& rig_;
  Log log_;
  Teller tell_;
  Seconds timeout_{};
  std::map<std::pair<std::size_t, bool>, GpuWatch> gpus_;  // By GPU, and whether for its second coin.
  std::map<const PoolGroup*, GroupWatch> groups_;
};

}  // namespace sluice
