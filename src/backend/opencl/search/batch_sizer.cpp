#include "backend/opencl/search/batch_sizer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sluice::opencl {
namespace {

constexpr Seconds trial_time{1.5};
constexpr Seconds longest_first_batch{8};
constexpr double tolerable_loss = 0.3;
constexpr double batches_in_a_job = 3;
// What the start and the ragged end of a launch cost a fast GPU, as measured with Octopus on an H100.
constexpr Seconds launch_overhead{0.0001};
constexpr Seconds shortest_launch{0.005};

}  // namespace

std::uint32_t BatchSizer::size() const {
  if (!limits_.is_quick) return size_;
  const std::uint32_t hashes = in_groups(static_cast<double>(pacer_.hashes_for(limits_.group)));
  // Groups that spread evenly over the compute units end together.
  const std::uint64_t wave = std::uint64_t{limits_.group} * std::max(limits_.compute_units, 1U);
  return hashes < 4 * wave ? hashes : static_cast<std::uint32_t>(hashes - hashes % wave);
}

void BatchSizer::time_batch(std::uint32_t hashes, Seconds time, Clock::time_point now) {
  if (!limits_.is_quick) return;
  if (job_interval_ && last_job_) {
    // Each job costs about one launch and each launch its overhead, and at this length the two are equal.
    const Seconds interval = std::max<Seconds>(*job_interval_, now - *last_job_);
    const Seconds best{std::sqrt(interval.count() * launch_overhead.count())};
    pacer_.set_launch_time(std::min(std::max(best, shortest_launch), limits_.launch_time));
  }
  pacer_.record(hashes, 1, time);
}

bool BatchSizer::count_launch(double hashes, Seconds time) {
  worked_ += hashes;
  // The first launches are too short to tell, and may include a driver's compiler.
  if (limits_.is_quick || !trial_ || (worked_ - hashes) * 1000 < size_) return false;
  *trial_ += time;
  if (*trial_ < trial_time) return false;
  const double rate = worked_ / std::exchange(trial_, std::nullopt)->count();
  const std::uint32_t before = size_;
  if (size_ > rate * longest_first_batch.count()) resize(rate * longest_first_batch.count() / 2);
  return size_ < before;
}

void BatchSizer::count_useful_batch(std::uint32_t hashes) {
  trial_.reset();
  kept_ += hashes;
  kept_in_job_ += hashes;
  // A job that lasts shows that there is time for more.
  resize(std::max<double>(size_, kept_in_job_ / (1.5 * batches_in_a_job)));
}

std::optional<double> BatchSizer::count_new_job(Clock::time_point now) {
  if (const auto before = std::exchange(last_job_, now)) {
    const Seconds interval = now - *before;
    job_interval_ = 0.75 * job_interval_.value_or(interval) + 0.25 * interval;
  }
  kept_in_job_ = 0;
  // Jobs come at random, so a few say little, unless no batch ended at all.
  const unsigned enough_jobs = kept_ == 0 ? 2 : 8;
  if (worked_ == 0 || ++jobs_ < enough_jobs) return std::nullopt;
  const double lost = 1 - kept_ / worked_;
  if (lost > tolerable_loss) resize(std::min(size_ / 2.0, worked_ / jobs_ / batches_in_a_job));
  trial_.reset();
  worked_ = kept_ = jobs_ = 0;
  return lost > tolerable_loss ? std::optional(lost) : std::nullopt;
}

void BatchSizer::resize(double hashes) {
  size_ = in_groups(hashes);
}

std::uint32_t BatchSizer::in_groups(double hashes) const {
  const double groups = std::max(std::floor(hashes / limits_.group), 1.0);
  return static_cast<std::uint32_t>(std::min<double>(groups * limits_.group, limits_.most));
}

}  // namespace sluice::opencl
