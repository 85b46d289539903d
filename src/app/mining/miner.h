#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/app.h"
#include "app/layout.h"
#include "app/mining/pool_group.h"
#include "app/mining/switcher.h"
#include "app/mining/watchdog.h"
#include "app/supervision/event_hook.h"
#include "app/supervision/gpu_alerts.h"
#include "app/supervision/last_run.h"
#include "app/supervision/run_record.h"
#include "backend/rig/rig.h"
#include "backend/tuning/auto_tuner.h"
#include "net/io/loop.h"

namespace sluice {

// Points the rig's GPUs at the groups of pools, on the loop's thread, and keeps the statistics of the run.
class Miner {
 public:
  Miner(const App& app, Loop& loop, const Config& config);

  // Until a signal, the loss of the last device, a limit, or so many accepted shares of each coin of a pair.
  ExitStatus run(std::optional<std::uint64_t> wanted_shares);
  void finish(ExitStatus status, const std::string& reason);

  Snapshot snapshot() const;
  const Config& config() const { return config_; }
  const Inventory& inventory() const { return layout_.inventory; }
  const RunRecord& record() const { return record_; }

  // Of one GPU, or of all.
  void set_paused(bool paused, std::optional<std::size_t> gpu = std::nullopt);
  // In each group that has a pool of this address.
  void prefer_pool(const std::string& address);
  // As a group's.
  void set_calibration_difficulty(double hashes_per_share) {
    for (const auto& group : groups_) group->set_calibration_difficulty(hashes_per_share);
  }

  // Records an event, and passes it to the --on-event program.
  void tell(Event event);

  // Applies what differs.
  void reconfigure(const Config& config, Layout layout);

 private:
  std::unique_ptr<PoolGroup> take_group_for(const GroupLayout& wanted, bool must_match);
  void arrange();
  void assign_gpus();
  void schedule_reports();
  void tick();
  void on_suspension_end(Seconds time);
  void update_stats(Seconds time);
  void apply_hours();
  void poll_gpus();
  void take_share_status(const PoolGroup& group, const Share& share, ShareStatus status);

  const App& app_;
  Config config_;
  Layout layout_;
  RunRecord record_;
  Loop& loop_;
  Mailbox mailbox_;
  Stop::Watch stop_watch_;
  Timer tick_timer_;
  Timer report_timer_;
  EventHook hook_;
  GpuAlerts alerts_;
  LastRunWriter last_run_;
  AutoTuner auto_tuner_;  // Before the rig, which it must outlive.
  Rig rig_;
  Watchdog watchdog_;
  Switcher switcher_;
  std::vector<std::unique_ptr<PoolGroup>> groups_;

  Clock::time_point start_ = Clock::now();
  Clock::time_point last_tick_ = start_;
  std::map<std::pair<std::size_t, bool>, double> hashes_counted_;  // By GPU, and whether for its second coin.
  Journal journal_;
  std::uint64_t accepted_ = 0, dual_accepted_ = 0;
  std::optional<std::uint64_t> wanted_shares_;
  std::optional<ExitStatus> exit_status_;
};

}  // namespace sluice
