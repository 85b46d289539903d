#pragma once

#include <cstdint>
#include <optional>

#include "base/clock.h"

namespace sluice::opencl {

// Learns how fast one stage runs, and sizes its launches to last a set time.
class Pacer {
 public:
  explicit Pacer(Seconds launch_time) : launch_time_(launch_time) {}

  Seconds launch_time() const { return launch_time_; }
  void set_launch_time(Seconds time) { launch_time_ = time; }

  // How many of the `remaining` steps the next launch of so many hashes should make.
  std::uint32_t steps_for(std::uint32_t hashes, std::uint32_t remaining) const;

  // For a stage of one step: how many hashes fill a launch. At least `fewest`.
  std::uint64_t hashes_for(std::uint32_t fewest) const;

  // A whole launch time, until something has been measured.
  Seconds predict(std::uint32_t hashes, std::uint32_t steps) const;

  void record(std::uint32_t hashes, std::uint32_t steps, Seconds time);

 private:
  struct Sample {
    double hashes;
    double steps;
    Seconds time;
  };

  double growth() const;

  Seconds launch_time_;
  std::optional<Sample> last_;
  bool has_skipped_ = false;
};

}  // namespace sluice::opencl
