#pragma once

#include <deque>
#include <optional>

#include "base/clock.h"

namespace sluice {

// Hashes per second by wall clock, over any window of up to 15 minutes.
class HashrateMeter {
 public:
  static constexpr Seconds longest_window{900};

  // For one launch. They must come in the order of their ends.
  void add(Clock::time_point start, Clock::time_point end, double hashes);

  // Nothing until hashing has gone on for as long as the window.
  std::optional<double> rate(Seconds window, Clock::time_point now = Clock::now()) const;

  double total() const { return marks_.empty() ? 0 : marks_.back().total; }

 private:
  struct Mark {
    Clock::time_point time;
    double total;
  };

  double total_at(Clock::time_point time) const;

  std::deque<Mark> marks_;
  Clock::time_point first_start_;
};

}  // namespace sluice
