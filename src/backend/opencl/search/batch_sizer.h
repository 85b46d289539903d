#pragma once

#include <cstdint>
#include <optional>

#include "backend/opencl/programs/pacer.h"
#include "base/clock.h"

namespace sluice::opencl {

// How many hashes the next batch gets. A batch that a new job voids earns nothing, so sizes follow the pace
// of the jobs. A quick batch lasts one launch. A slow one takes many, and is as large as ends between jobs.
class BatchSizer {
 public:
  struct Limits {
    std::uint32_t most = 1;
    std::uint32_t group = 1;  // Sizes are whole groups. With `most` as the group, it only reports.
    std::uint32_t compute_units = 1;
    bool is_quick = false;
    Seconds launch_time{0.1};
  };

  explicit BatchSizer(const Limits& limits)
      : limits_(limits), size_(limits.most), pacer_(limits.launch_time) {}

  std::uint32_t size() const;
  Seconds launch_time() const { return pacer_.launch_time(); }

  // Of any batch that ran to its end, a test's too.
  void time_batch(std::uint32_t hashes, Seconds time, Clock::time_point now);

  // True if the first slow batch turns out so slow that it is better begun again, at the new size.
  bool count_launch(double hashes, Seconds time);
  // Of a batch that ended before its job.
  void count_useful_batch(std::uint32_t hashes);
  // For each job that voids the one before. Every few jobs it gives the part lost, if that is large.
  std::optional<double> count_new_job(Clock::time_point now);

 private:
  void resize(double hashes);
  std::uint32_t in_groups(double hashes) const;

  Limits limits_;
  std::uint32_t size_;  // Of a slow batch.
  Pacer pacer_;         // Of a quick one.
  std::optional<Clock::time_point> last_job_;
  std::optional<Seconds> job_interval_;        // A running mean.
  std::optional<Seconds> trial_ = Seconds{0};  // Of the first launches.
  double worked_ = 0;
  double kept_ = 0;
  double kept_in_job_ = 0;
  unsigned jobs_ = 0;
};

}  // namespace sluice::opencl
