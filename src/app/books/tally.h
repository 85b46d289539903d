#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>

#include "net/pool/session.h"

namespace sluice {

// What became of a share. A dropped one was too late to be sent.
enum class Fate { accepted, stale, invalid, dropped };

Fate fate_of(const ShareResult& result);

struct ShareCounts {
  std::uint64_t accepted = 0;
  std::uint64_t stale = 0;
  std::uint64_t invalid = 0;
  std::uint64_t dropped = 0;  // Those of the stale ones that were never sent.

  void count(Fate fate);
  std::uint64_t rejected() const { return stale - dropped + invalid; }  // By the pool.
};

// The rate that accepted shares stand for, beside the miner's own over the same time.
struct PaidRate {
  double paid = 0;
  double own = 0;
  double margin = 0;  // Chance alone parts the two by less than this, 19 times in 20.
};

// Work at one algorithm, from its first hash on.
class Earnings {
 public:
  void count_work(Seconds time, double hashes, double hashes_per_share);
  void count_pay(double hashes) { paid_ += hashes; }

  Seconds time() const { return time_; }
  std::optional<PaidRate> rate() const;

 private:
  Seconds time_{};
  double hashes_ = 0;
  double paid_ = 0;
  double variance_ = 0;
};

// These add up to the time that a group has existed.
struct TimeSpent {
  Seconds mining{};
  Seconds paused{};  // No card was to mine, or the process was stopped.
  Seconds offline{};
  Seconds backup{};  // The part of `mining` that was not for the preferred pool.
};

struct CardTally {
  ShareCounts shares;
  Earnings earnings;
  Seconds paused{};
};

// What a group of pools has got from its cards.
struct Tally {
  ShareCounts total;
  std::map<std::size_t, CardTally> by_gpu;
  Earnings earnings;
  TimeSpent time;
  double hashes = 0;              // That the accepted shares stand for.
  std::array<double, 10> best{};  // In hashes, the highest first.
  Seconds latency{};              // Of the last answer.

  // A share earns only while its algorithm is still the one that is mined.
  void count(const Share& share, Fate fate, const Algorithm* mined);
  void forget_earnings();
  CardTally of(std::size_t gpu) const { return by_gpu.contains(gpu) ? by_gpu.at(gpu) : CardTally{}; }
};

}  // namespace sluice
