// The watchdog's two alarms, which tell a failing GPU or pool from an unlucky one. They read no clock.
// `timeout` is how long a fault must last, and zero turns an alarm off.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "base/clock.h"

namespace sluice {

// Goes off when no share has come for longer than bad luck can explain.
class NoSharesAlarm {
 public:
  // A healthy GPU or pool misses so many expected shares in a row once in e^30, or 10^13, times.
  static constexpr double shares_overdue = 30;

  // Adds a time with no share. If the alarm goes off, it returns the whole time with none, and starts again.
  std::optional<Seconds> count_silence(Seconds time, double expected_shares, Seconds timeout) {
    time_ += time;
    expected_shares_ += expected_shares;
    if (expected_shares_ < shares_overdue || time_ < timeout || timeout == Seconds{0}) return std::nullopt;
    return std::exchange(*this, {}).time_;
  }
  void count_share() { *this = {}; }

 private:
  Seconds time_{};
  double expected_shares_ = 0;
};

// Goes off when a GPU's hashrate stays under half of its usual one, which is the median of recent samples.
class LowHashrateAlarm {
 public:
  struct Drop {
    double rate = 0;
    double usual = 0;
  };

  // Adds a time in which the GPU should have mined. After an alarm the usual hashrate is learned again, so a
  // GPU that stays slow raises only one.
  std::optional<Drop> count_work(Seconds time, double hashes, Seconds timeout) {
    if (timeout == Seconds{0}) return std::nullopt;
    time_ += time;
    hashes_ += hashes;
    if (time_ < timeout / samples_per_timeout) return std::nullopt;
    const double rate = std::exchange(hashes_, 0) / std::exchange(time_, {}).count();
    std::vector<double> sorted = samples_;
    std::ranges::sort(sorted);
    const double usual = sorted.size() < samples_per_timeout ? 0 : sorted[sorted.size() / 2];
    if (rate < usual / 2) {
      if (++slow_samples_ < samples_per_timeout) return std::nullopt;
      *this = {};
      return Drop{rate, usual};
    }
    slow_samples_ = 0;
    samples_.push_back(rate);
    if (samples_.size() > samples_kept) samples_.erase(samples_.begin());
    return std::nullopt;
  }

 private:
  static constexpr unsigned samples_per_timeout = 3;
  static constexpr std::size_t samples_kept = 15;

  Seconds time_{};  // Of the sample that is being taken.
  double hashes_ = 0;
  unsigned slow_samples_ = 0;  // In a row.
  std::vector<double> samples_;
};

// One coin of a GPU has a usual hashrate alone, and another beside a second coin at the present balance.
class CoinHashrateAlarm {
 public:
  // `dual_intensity` is unset while the coin has the GPU to itself.
  std::optional<LowHashrateAlarm::Drop> count_work(Seconds time, double hashes, Seconds timeout,
                                                   std::optional<std::uint32_t> dual_intensity) {
    if (!dual_intensity) return alone_.count_work(time, hashes, timeout);
    if (std::exchange(dual_intensity_, *dual_intensity) != *dual_intensity) paired_ = {};
    return paired_.count_work(time, hashes, timeout);
  }

 private:
  LowHashrateAlarm alone_, paired_;
  std::uint32_t dual_intensity_ = 0;
};

}  // namespace sluice
