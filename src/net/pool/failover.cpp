#include "net/pool/failover.h"

#include <algorithm>
#include <cmath>

namespace sluice {

Seconds PoolHealth::base_pause() const {
  return std::max(settings_.retry_pause, Seconds(0.05));
}

void PoolHealth::end_work(Time now) {
  if (has_lasted(now)) failures_ = 0;
  if (uptime(now) >= trial_) trial_ = {};
  first_job_.reset();
  has_paid_ = false;
  job_due_ = Time::min();
}

void PoolHealth::await_job(Time now, Seconds connect_delay) {
  end_work(now);
  connect_at_ = std::max(connect_at_, after(connect_delay, now));
  job_due_ = after(std::max(Seconds(2), settings_.timeout / 10), now);
}

void PoolHealth::on_job(Time now) {
  if (!first_job_) first_job_ = now;
}

void PoolHealth::on_no_work(Time now) {
  end_work(now);
}

void PoolHealth::on_accepted() {
  has_paid_ = true;
  failures_ = strikes_ = 0;
  rejections_ = {};
  penalty_end_ = Time::min();
}

void PoolHealth::on_rejected(Time now, bool is_stale) {
  if (rejections_.all++ == 0) rejections_.first = now;
  if (!is_stale) ++rejections_.not_stale;
}

Seconds PoolHealth::on_failure(Time now, Seconds min_pause) {
  constexpr Seconds short_life{60};
  constexpr double growth = 1.5;
  constexpr double max_growth = 12;
  constexpr Seconds max_pause{60};

  // A pool that hangs up soon after each job has to outlive its last connection by far.
  const Seconds life = has_paid_ ? Seconds(0) : uptime(now).value_or(Seconds(0));
  end_work(now);
  trial_ = std::max({trial_, 2 * base_pause(), Seconds(1), life < short_life ? 2 * life : Seconds(0)});

  const double steps = std::max(++failures_, strikes_) - static_cast<double>(settings_.retries);
  const Seconds grown = base_pause() * std::min(std::pow(growth, steps), max_growth);
  const Seconds pause = std::max({base_pause(), std::min(grown, max_pause), min_pause});
  connect_at_ = after(pause, now);
  return pause;
}

Seconds PoolHealth::penalize(Time now, Grade grade) {
  constexpr double first_factor = 24;
  constexpr unsigned max_doublings = 5;
  const Seconds time = base_pause() * first_factor * (1U << std::min(strikes_++, max_doublings));
  penalty_ = grade;
  penalty_end_ = after(time, now);
  rejections_ = {};
  return time;
}

void PoolHealth::on_dismissed(Time now) {
  end_work(now);
  failures_ = 0;
}

void PoolHealth::forgive() {
  trial_ = {};
  penalty_end_ = connect_at_ = Time::min();
}

PoolHealth::Grade PoolHealth::grade(Time now) const {
  if (!first_job_) return Grade::no_job;
  if (now < penalty_end_) return penalty_;
  return now < after(trial_, *first_job_) ? Grade::on_trial : Grade::trusted;
}

// A new block makes all shares on their way stale at once, so stale shares count only if they keep coming.
bool PoolHealth::pays_nothing(Time now) const {
  return rejections_.not_stale >= max_rejections ||
         (rejections_.all >= max_rejections &&
          now - rejections_.first >= std::min(settings_.timeout, Seconds(10)));
}

bool PoolHealth::needs_backup(Time now) const {
  return first_job_ ? grade(now) != Grade::trusted : now >= job_due_;
}

bool PoolHealth::may_connect(Time now, bool has_alternative) const {
  return now >= connect_at_ && (now >= penalty_end_ || !has_alternative);
}

bool PoolHealth::has_lasted(Time now) const {
  return uptime(now) >= Seconds(30);
}

std::optional<Seconds> PoolHealth::uptime(Time now) const {
  return first_job_ ? std::optional<Seconds>(now - *first_job_) : std::nullopt;
}

std::optional<PoolHealth::Time> PoolHealth::next_change(Time now) const {
  std::optional<Time> next;
  for (const Time time : {connect_at_, penalty_end_, first_job_ ? after(trial_, *first_job_) : job_due_}) {
    if (time > now && (!next || time < *next)) next = time;
  }
  return next;
}

FailoverPlan plan_failover(const std::vector<const PoolHealth*>& pools, std::optional<std::size_t> current,
                           Clock::time_point now) {
  using Grade = PoolHealth::Grade;
  FailoverPlan plan;
  Grade best = Grade::no_job;
  for (std::size_t rank = 0; rank < pools.size(); ++rank) {
    Grade grade = pools[rank]->grade(now);
    // A switch may cost a DAG, so the GPUs leave a working pool only for a trusted one that is preferred.
    if (rank == current && grade == Grade::on_trial) grade = Grade::trusted;
    const bool keeps_tie = rank == current && grade == best && grade > Grade::trusted && plan.mine_for;
    if (grade < best || keeps_tie) {
      best = grade;
      plan.mine_for = rank;
    }
  }
  plan.has_good_pool = best <= Grade::on_trial;
  while (plan.needed < pools.size() && pools[plan.needed++]->needs_backup(now)) continue;
  return plan;
}

}  // namespace sluice
