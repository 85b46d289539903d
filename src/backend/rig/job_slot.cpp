#include "backend/rig/job_slot.h"

#include <utility>

namespace sluice {

void JobSlot::post(JobPtr job) {
  const std::scoped_lock lock(mutex_);
  if (job) algorithm_ = job->algorithm;
  job_ = std::move(job);
  changed_.notify_all();
}

JobPtr JobSlot::current() const {
  const std::scoped_lock lock(mutex_);
  return job_;
}

const Algorithm* JobSlot::algorithm() const {
  const std::scoped_lock lock(mutex_);
  return algorithm_;
}

void JobSlot::wait(const JobPtr& seen, Seconds time) const {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, after(time), [&] { return job_ != seen; });
}

void JobSlot::hand_in(const Share& share) const {
  if (on_share_) on_share_(share);
}

}  // namespace sluice
