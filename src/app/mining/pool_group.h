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
#include "net/io/lifetime.h"
#include "net/pool/pool_client.h"

namespace sluice {

class PoolGroup;

// All come from the loop.
struct GroupEvents {
  std::function<void(const PoolGroup&, const Share&)> on_find;
  std::function<void(const PoolGroup&, const Share&, ShareStatus)> on_share_status;
  std::function<void(const PoolGroup&, const PoolChange&)> on_change;
};

// Pools that back each other up: their client, the board where it posts jobs, and the tally of their answers.
// It is for the loop's thread, and knows a GPU only by its index.
class PoolGroup {
 public:
  // Starts to connect. Shares come back through the mailbox, which must outlive the GPUs.
  PoolGroup(Loop& loop, Mailbox& mailbox, const NetworkSettings& network, const Log& log, GroupEvents events);
  ~PoolGroup() { board_->post(nullptr); }
  PoolGroup(const PoolGroup&) = delete;
  PoolGroup& operator=(const PoolGroup&) = delete;

  // A pool that is unchanged keeps its connection. The group may have a new board afterwards.
  void reconfigure(const NetworkSettings& network);
  // Puts this one of its pools first, until its pools are changed.
  void prefer(std::size_t pool);
  // Hangs up and dials again, blaming nobody.
  void reconnect();

  // Its books stay as they are, whatever is still on its way.
  void close() { is_closed_ = true; }

  void set_name(std::string name);
  void set_gpus(std::vector<std::size_t> gpus) { gpus_ = std::move(gpus); }

  const NetworkSettings& network() const { return network_; }
  const std::vector<std::size_t>& gpus() const { return gpus_; }
  const std::shared_ptr<JobSlot>& board() const { return board_; }
  const Log& log() const { return log_; }

  // Books the time since the last call, and the hashes that each GPU has made in it.
  void count_time(Seconds time, const GroupSnapshot& now, const std::map<std::size_t, double>& hashes);
  void count_suspension(Seconds time) { stats_.time.paused += time; }
  // Jobs of this difficulty and above only serve to measure the rate: they are neither logged nor booked.
  void rehearse_above(double hashes_per_share) { rehearsal_ = hashes_per_share; }

  // It picks its own from the rig's GPUs.
  GroupSnapshot snapshot(const std::vector<GpuStatus>& rig) const;

 private:
  std::shared_ptr<JobSlot> make_board(const Algorithm* expected);
  void start_earning_anew();
  void take_job(const JobPtr& job);
  void take_share(const Share& share);
  void take_result(const ShareResult& result);
  void settle(const Share& share, ShareStatus status);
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
  std::shared_ptr<JobSlot> board_;
  PoolStats stats_;
  double hashes_per_share_ = 0;  // Of the last job.
  double rehearsal_ = std::numeric_limits<double>::infinity();
  Seconds time_unusable_{};  // For which no GPU could mine the present pool's jobs.
  bool has_told_pace_ = false;
  bool has_warned_of_rare_shares_ = false;
  bool is_closed_ = false;
  Throttle rate_reports_{Seconds{60}};
  Client client_;
};

}  // namespace sluice
