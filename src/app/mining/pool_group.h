#pragma once

#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "app/stats/snapshot.h"
#include "backend/rig/job_slot.h"
#include "net/io/loop.h"
#include "net/pool/pool_client.h"

namespace sluice {

class PoolGroup;

// All come from the loop.
struct GroupEvents {
  std::function<void(const PoolGroup&, const Share&)> on_find;
  std::function<void(const PoolGroup&, const Share&, ShareStatus)> on_share_status;
  std::function<void(const PoolGroup&, const PoolChange&)> on_change;
};

// Pools that back each other up: their client, the slot where the GPUs find its job, and their statistics.
// It is for the loop's thread, and knows a GPU only by its index.
class PoolGroup {
 public:
  // Starts to connect. Shares come back through the mailbox, which must outlive the GPUs.
  PoolGroup(Loop& loop, Mailbox& mailbox, const NetworkSettings& network, const Log& log, GroupEvents events);
  ~PoolGroup() { job_slot_->post(nullptr); }
  PoolGroup(const PoolGroup&) = delete;
  PoolGroup& operator=(const PoolGroup&) = delete;

  // A pool that is unchanged keeps its connection. The group may have a new job slot afterwards.
  void reconfigure(const NetworkSettings& network);
  // Puts the pool with this index first, until the list of pools changes.
  void prefer(std::size_t pool);
  // Hangs up and connects again, which counts as no failure.
  void reconnect();

  // Freezes the statistics: jobs, shares and results that still arrive are ignored.
  void close() { is_closed_ = true; }

  void set_name(std::string name);
  void set_gpus(std::vector<std::size_t> gpus) { gpus_ = std::move(gpus); }
  // Whether another group's coin gets the GPUs while this one has no job.
  void set_has_partner(bool has_partner) { has_partner_ = has_partner; }

  bool is_dual() const { return network_.is_dual(); }
  const NetworkSettings& network() const { return network_; }
  // With --switch there may be none, and then the group only keeps its connection ready.
  const std::vector<std::size_t>& gpus() const { return gpus_; }
  const Coin* coin() const;  // Of the present pool. Null if it is not known.
  const std::shared_ptr<JobSlot>& job_slot() const { return job_slot_; }
  const Log& log() const { return log_; }

  // Counts the time since the last call, and the hashes that each GPU has made in it.
  void count_time(Seconds time, const GroupSnapshot& now, const std::map<std::size_t, double>& hashes);
  void count_suspension(Seconds time) { stats_.time.paused += time; }
  // Jobs of this difficulty and above only serve to measure the hashrate, and are not logged.
  void set_calibration_difficulty(double hashes_per_share) { calibration_difficulty_ = hashes_per_share; }

  // Takes the status of all GPUs, and keeps that of this group's.
  GroupSnapshot snapshot(const std::vector<GpuStatus>& rig) const;

 private:
  std::shared_ptr<JobSlot> make_job_slot(const Algorithm* expected);
  void reset_earnings();
  void handle_job(const JobPtr& job);
  void handle_share(const Share& share);
  void handle_result(const ShareResult& result);
  void count_share(const Share& share, ShareStatus status);
  void watch_for_unusable_job(Seconds time, const GroupSnapshot& now);
  void watch_for_rare_shares(const GroupSnapshot& now);

  Mailbox& mailbox_;
  NetworkSettings network_;
  std::string name_;
  const Log rig_log_;
  Log log_;
  GroupEvents events_;
  Lifetime lifetime_;
  std::vector<std::size_t> gpus_;
  std::shared_ptr<JobSlot> job_slot_;
  PoolStats stats_;
  double hashes_per_share_ = 0;  // Of the last job.
  double calibration_difficulty_ = std::numeric_limits<double>::infinity();
  Seconds time_unusable_{};  // For which no GPU could mine the present pool's jobs.
  bool has_logged_share_interval_ = false;
  bool has_warned_of_rare_shares_ = false;
  bool has_partner_ = false;
  bool is_closed_ = false;
  Throttle hashrate_reports_{Seconds{60}};
  PoolClient client_;
};

}  // namespace sluice
