#include "backend/rig/job_board.h"

namespace sluice {

void JobBoard::post(JobPtr job) {
  const std::scoped_lock lock(mutex_);
  job_ = std::move(job);
  changed_.notify_all();
}

JobPtr JobBoard::current() const {
  const std::scoped_lock lock(mutex_);
  return job_;
}

bool JobBoard::is_live(const Job& job) const {
  const JobPtr newest = current();
  return newest && newest->generation == job.generation;
}

void JobBoard::wait(const JobPtr& seen, Seconds time) const {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, after(time), [&] { return job_ != seen; });
}

}  // namespace sluice
