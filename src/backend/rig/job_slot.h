#pragma once

#include <functional>
#include <mutex>
#include <utility>

#include "work/job.h"

namespace sluice {

// Where the GPUs that mine one coin see its newest job, and hand in their shares. Any thread may use it.
class JobSlot {
 public:
  // The kernels of `expected`, if it is known, are compiled while the first job is awaited. `on_share` is
  // called on the verifier's threads, and must not wait.
  explicit JobSlot(
      const Algorithm* expected, std::function<void(const Share&)> on_share = [](const Share&) {})
      : expected_(expected), on_share_(std::move(on_share)), algorithm_(expected) {}

  // Null: there is no work.
  void post(JobPtr job) {
    const std::scoped_lock lock(mutex_);
    if (job) algorithm_ = job->algorithm;
    job_ = std::move(job);
  }
  JobPtr current() const {
    const std::scoped_lock lock(mutex_);
    return job_;
  }

  const Algorithm* expected() const { return expected_; }
  // Of the last job, or else the expected one.
  const Algorithm* algorithm() const {
    const std::scoped_lock lock(mutex_);
    return algorithm_;
  }

  void hand_in(const Share& share) const { on_share_(share); }

 private:
  const Algorithm* const expected_;
  const std::function<void(const Share&)> on_share_;
  mutable std::mutex mutex_;
  const Algorithm* algorithm_;
  JobPtr job_;
};

}  // namespace sluice
