#pragma once

#include <condition_variable>
#include <mutex>

#include "base/clock.h"
#include "work/job.h"

namespace sluice {

// The newest job, for every worker to see.
class JobBoard {
 public:
  // Null: there is no work.
  void post(JobPtr job);
  JobPtr current() const;

  // Whether work on this job can still earn a share.
  bool is_live(const Job& job) const;

  // Sleeps, but no longer than `seen` stays the newest job.
  void wait(const JobPtr& seen, Seconds time) const;

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  JobPtr job_;
};

}  // namespace sluice
