// What tells a GPU or a connection that is quietly failing from one that is only unlucky. They are given the
// time, and read no clock. `timeout` is how long a fault must last, and zero turns them off.
#pragma once

#include <deque>
#include <optional>

#include "base/clock.h"

namespace sluice {

// Notices a silence of shares that chance cannot explain.
class SilenceWatch {
 public:
  // A healthy source stays silent for so many expected shares once in e^30, or 10^13, times.
  static constexpr double shares_overdue = 30;

  // For a time without a share. On an alarm it gives the length of the silence, and starts anew.
  std::optional<Seconds> count_silence(Seconds time, double expected_shares, Seconds timeout);
  void count_share() { *this = {}; }

 private:
  Seconds time_{};
  double expected_shares_ = 0;
};

// Notices a rate far below the GPU's own usual one: the median of its recent spells, each a third of the
// timeout long.
class PaceWatch {
 public:
  struct Drop {
    double rate = 0;
    double usual = 0;
  };

  // For a time in which the GPU was to hash. After an alarm it learns the usual rate anew, so a GPU that
  // stays slow raises only one.
  std::optional<Drop> count_work(Seconds time, double hashes, Seconds timeout);

 private:
  std::optional<double> usual_rate() const;

  Seconds time_{};  // Of this spell.
  double hashes_ = 0;
  unsigned slow_spells_ = 0;
  std::deque<double> rates_;
};

}  // namespace sluice
