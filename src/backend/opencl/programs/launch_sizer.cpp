#include "backend/opencl/programs/launch_sizer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sluice::opencl {
namespace {

// A GPU may be a thousand times slower than the next, so launches start tiny and grow by steps.
constexpr std::uint32_t first_launch_divisor = 2048;
constexpr double max_growth = 8;

constexpr Seconds trial_time{1.5};
constexpr Seconds longest_first_batch{8};
constexpr double tolerable_loss = 0.3;
constexpr double batches_in_a_job = 3;
// What the start and the ragged end of a launch cost a fast GPU, as measured with Octopus on an H100.
constexpr Seconds launch_overhead{0.0001};
constexpr Seconds shortest_launch{0.005};
constexpr Seconds shortest_lead{0.002};
constexpr Seconds coarsest_tick{0.016};  // A longer oversleep is a stall, which says nothing of the timer.

}  // namespace

// An oversleep counts as part of a launch, so a launch that is not several times longer would shrink to
// nothing.
Seconds LaunchSizer::launch_time() const {
  return std::max(wanted_time_, 3 * oversleep_);
}

Seconds LaunchSizer::lead_time() const {
  return std::max({0.3 * launch_time(), shortest_lead, 2.5 * oversleep_});
}

double LaunchSizer::growth(const Timing& last) const {
  return last.time * max_growth <= launch_time() ? max_growth : launch_time() / last.time;
}

std::uint32_t LaunchSizer::batch_size() const {
  if (!limits_.has_short_batches) return size_;
  const std::uint32_t hashes = in_groups(stages_.front().hashes * growth(stages_.front()));
  // Groups that spread evenly over the compute units end together.
  const std::uint64_t wave = std::uint64_t{limits_.group} * std::max(limits_.compute_units, 1U);
  return hashes < 4 * wave ? hashes : static_cast<std::uint32_t>(hashes - hashes % wave);
}

std::uint32_t LaunchSizer::steps_of(const Launch& left) const {
  const Timing& last = stages_[left.stage];
  if (last.hashes == 0) return std::max(left.steps / first_launch_divisor, 1U);
  // More hashes may take longer in proportion. Fewer need not be quicker: they wait for memory as long.
  const double most = std::max(last.steps * growth(last) * std::min(last.hashes / left.hashes, 1.0), 1.0);
  const double launches = std::ceil(left.steps / std::floor(most));
  return static_cast<std::uint32_t>(std::ceil(left.steps / launches));
}

Seconds LaunchSizer::predict(const Launch& launch) const {
  const Timing& last = stages_[launch.stage];
  return last.hashes == 0 ? launch_time()
                          : last.time * (launch.steps / last.steps) * (launch.hashes / last.hashes);
}

void LaunchSizer::record_launch(const Launch& launch, Seconds time, Clock::time_point now) {
  if (limits_.has_short_batches && job_interval_ && last_job_) {
    // Each job costs about one launch and each launch its overhead, and at this length the two are equal.
    const Seconds interval = std::max<Seconds>(*job_interval_, now - *last_job_);
    const Seconds best{std::sqrt(interval.count() * launch_overhead.count())};
    wanted_time_ = std::min(std::max(best, shortest_launch), limits_.launch_time);
  }
  Timing& last = stages_[launch.stage];
  const Timing timing{static_cast<double>(launch.hashes), static_cast<double>(launch.steps), time};
  // A short remainder says little about a full launch. One that was cut for the last one's slowness is full.
  const bool is_remainder =
      timing.hashes * timing.steps * 2 < last.hashes * last.steps * std::min(growth(last), 1.0);
  // Remainders come singly, so a second short launch means that the work has changed.
  last.has_skipped =
      !last.has_skipped && is_remainder && time * 2 <= launch_time() && last.time <= launch_time() * 2;
  if (!last.has_skipped) last = timing;
}

void LaunchSizer::record_oversleep(Seconds time) {
  oversleep_ = 0.8 * oversleep_ + 0.2 * std::min(time, coarsest_tick);
}

bool LaunchSizer::count_work(double hashes, Seconds time) {
  worked_ += hashes;
  // The first launches are too short to tell, and may include a driver's compiler.
  if (limits_.has_short_batches || !trial_ || (worked_ - hashes) * 1000 < size_) return false;
  *trial_ += time;
  if (*trial_ < trial_time) return false;
  const double hashrate = worked_ / std::exchange(trial_, std::nullopt)->count();
  const std::uint32_t before = size_;
  if (size_ > hashrate * longest_first_batch.count())
    size_ = in_groups(hashrate * longest_first_batch.count() / 2);
  return size_ < before;
}

void LaunchSizer::count_useful_batch(std::uint32_t hashes) {
  trial_.reset();
  useful_ += hashes;
  useful_in_job_ += hashes;
  // A job that lasts shows that there is time for more.
  size_ = in_groups(std::max<double>(size_, useful_in_job_ / (1.5 * batches_in_a_job)));
}

std::optional<double> LaunchSizer::count_new_job(Clock::time_point now) {
  if (const auto before = std::exchange(last_job_, now)) {
    const Seconds interval = now - *before;
    job_interval_ = 0.75 * job_interval_.value_or(interval) + 0.25 * interval;
  }
  useful_in_job_ = 0;
  // Jobs come at random, so a few say little, unless no batch ended at all.
  const unsigned enough_jobs = useful_ == 0 ? 2 : 8;
  if (worked_ == 0 || ++jobs_ < enough_jobs) return std::nullopt;
  const double lost = 1 - useful_ / worked_;
  if (lost > tolerable_loss) size_ = in_groups(std::min(size_ / 2.0, worked_ / jobs_ / batches_in_a_job));
  trial_.reset();
  worked_ = useful_ = jobs_ = 0;
  return lost > tolerable_loss ? std::optional(lost) : std::nullopt;
}

std::uint32_t LaunchSizer::in_groups(double hashes) const {
  const double groups = std::max(std::floor(hashes / limits_.group), 1.0);
  return static_cast<std::uint32_t>(std::min<double>(groups * limits_.group, limits_.most));
}

}  // namespace sluice::opencl
