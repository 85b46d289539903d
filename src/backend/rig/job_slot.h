#pragma once

#include <functional>
#include <mutex>

#include "base/clock.h"
#include "platform/condition.h"
#include "work/job.h"

namespace sluice {

// Where the GPUs that mine together see the newest job, and hand in their shares.
class JobSlot {
 public:
  // The kernels of `expected`, if it is known, are built while the first job is awaited. `on_share` is called
  // on the verifier's threads, and must not wait.
  explicit JobSlot(const Algorithm* expected, std::function<void(const Share&)> on_share = {})
      : expected_(expected), on_share_(std::move(on_share)), algorithm_(expected) {}

  // Null: there is no work.
  void post(JobPtr job);
  JobPtr current() const;

  const Algorithm* expected() const { return expected_; }
  // Of the last job, or else the expected one.
  const Algorithm* algorithm() const;

  // Sleeps, but no longer than `seen` stays the newest job.
  void wait(const JobPtr& seen, Seconds time) const;

  void hand_in(const Share& share) const;

 private:
  const Algorithm* const expected_;
  const std::function<void(const Share&)> on_share_;
  mutable std::mutex mutex_;
  mutable Condition changed_;
  const Algorithm* algorithm_;
  JobPtr job_;
};

}  // namespace sluice
