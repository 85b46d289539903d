#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/clock.h"

namespace sluice::opencl {

// Decides how many hashes a batch gets, and how many of its steps go into each kernel launch. A batch that a
// new job makes stale earns nothing, so sizes follow the pace of the jobs.
//
// A short batch is a single launch, and is sized to last the launch time. A long batch, of an algorithm with
// scratchpads, takes many launches, and is as large as can end between two jobs.
class LaunchSizer {
 public:
  struct Limits {
    std::uint32_t most = 1;   // Hashes in a batch.
    std::uint32_t group = 1;  // Batches are whole multiples of this. Equal to `most`, it fixes their size.
    std::uint32_t compute_units = 1;
    bool has_short_batches = false;
    Seconds launch_time{0.1};
    std::size_t stages = 1;
  };

  // Part of a batch: so many steps of one stage, for each of so many hashes.
  struct Launch {
    std::size_t stage = 0;
    std::uint32_t hashes = 1;
    std::uint32_t steps = 1;
  };

  explicit LaunchSizer(const Limits& limits)
      : limits_(limits), size_(limits.most), wanted_time_(limits.launch_time), stages_(limits.stages) {}

  std::uint32_t batch_size() const;
  // How many of the steps that are left the next launch should make.
  std::uint32_t steps_of(const Launch& left) const;
  // A whole launch time, until the stage has been timed.
  Seconds predict(const Launch& launch) const;
  // The next launch is enqueued when less than this is left in the queue.
  Seconds lead_time() const;

  void record_launch(const Launch& launch, Seconds time, Clock::time_point now);
  // By how much the thread overslept. Some systems end a sleep only on a tick of 15.6 ms.
  void record_oversleep(Seconds time);

  // True if the first long batch turns out so slow that it is better begun again, at the new size.
  bool count_work(double hashes, Seconds time);
  // For a batch that ended before its job went stale.
  void count_useful_batch(std::uint32_t hashes);
  // For each job that replaces the one before. Every few jobs it returns the part lost, if that is large.
  std::optional<double> count_new_job(Clock::time_point now);

 private:
  struct Timing {
    double hashes = 0;  // Zero until the first launch.
    double steps = 0;
    Seconds time{};
    bool has_skipped = false;  // The last launch was left out, as too short to go by.
  };

  Seconds launch_time() const;
  double growth(const Timing& last) const;
  std::uint32_t in_groups(double hashes) const;

  Limits limits_;
  std::uint32_t size_;  // Of a long batch.
  Seconds wanted_time_;
  Seconds oversleep_{};  // A running mean.
  std::vector<Timing> stages_;
  std::optional<Clock::time_point> last_job_;
  std::optional<Seconds> job_interval_;        // A running mean.
  std::optional<Seconds> trial_ = Seconds{0};  // How long the first batch has run, until it is judged.
  double worked_ = 0;                          // Hashes, since the last report of a loss.
  double useful_ = 0;
  double useful_in_job_ = 0;
  unsigned jobs_ = 0;
};

}  // namespace sluice::opencl
