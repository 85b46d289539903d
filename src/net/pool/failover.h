// The failover policy: which pools to connect to, and which one to mine for. It has no socket, and the caller
// passes in the time.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "base/clock.h"
#include "settings/pool.h"

namespace sluice {

// What one pool has done lately, and what follows from that.
class PoolHealth {
 public:
  using Time = Clock::time_point;

  // From the best pool to mine for to the worst.
  enum class Grade {
    trusted,
    on_trial,   // It failed, and its new connection has not lasted long enough yet.
    penalized,  // It recently paid for nothing.
    unusable,   // No GPU can mine its jobs.
    no_job,
  };

  // A pool that rejects this many shares in a row pays for nothing.
  static constexpr unsigned max_rejections = 10;

  // The settings must outlive this object.
  explicit PoolHealth(const NetworkSettings& settings) : settings_(settings) {}

  // Gives the pool a moment to connect and send a job, before a backup is tried.
  void await_job(Time now, Seconds connect_delay = {});
  void on_job(Time now);
  void on_no_work(Time now);
  void on_accepted();
  // `is_stale` also stands for a share that was lost with its connection.
  void on_rejected(Time now, bool is_stale);
  // Returns the pause before the next connection, which is at least `min_pause`.
  Seconds on_failure(Time now, Seconds min_pause = {});
  // Puts the other pools first, and returns for how long. That time doubles with each penalty in a row.
  Seconds penalize(Time now, Grade grade);
  // The pool is no longer needed as a backup.
  void on_dismissed(Time now);
  // Ends any pause, trial and penalty.
  void forgive();

  Grade grade(Time now) const;
  bool pays_nothing(Time now) const;
  bool needs_backup(Time now) const;
  bool may_connect(Time now, bool has_alternative) const;
  // Whether the connection has worked for long enough to clear the pool's count of failures.
  bool has_lasted(Time now) const;
  std::optional<Seconds> uptime(Time now) const;
  unsigned rejections() const { return rejections_.all; }
  // The next time at which an answer above changes by itself.
  std::optional<Time> next_change(Time now) const;

 private:
  struct Rejections {
    unsigned all = 0;
    unsigned not_stale = 0;
    Time first;
  };

  Seconds base_pause() const;
  void end_work(Time now);

  const NetworkSettings& settings_;
  std::optional<Time> first_job_;  // Of the present connection.
  bool has_paid_ = false;          // On the present connection.
  unsigned failures_ = 0;          // In a row.
  unsigned strikes_ = 0;           // Penalties since the last accepted share.
  Rejections rejections_;          // In a row.
  Seconds trial_{};                // How long a connection must work before it replaces a backup.
  Grade penalty_ = Grade::penalized;
  Time penalty_end_ = Time::min();
  Time connect_at_ = Time::min();
  Time job_due_ = Time::min();
};

struct FailoverPlan {
  std::optional<std::size_t> mine_for;  // Unset if no pool has a job.
  std::size_t needed = 0;               // This many pools, from the first, are to be connected or retried.
  bool has_good_pool = false;           // If so, penalized pools are left alone.
};

// The pools are in the user's order, and `current` is the one that is being mined for.
FailoverPlan plan_failover(const std::vector<const PoolHealth*>& pools, std::optional<std::size_t> current,
                           Clock::time_point now);

}  // namespace sluice
