#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>

#include "net/pool/session.h"

namespace sluice {

// What became of a share. A dropped one was too late to be sent.
enum class ShareStatus { accepted, stale, invalid, dropped };

ShareStatus status_of(const ShareResult& result);

struct ShareCounts {
  std::uint64_t accepted = 0;
  std::uint64_t stale = 0;
  std::uint64_t invalid = 0;
  std::uint64_t dropped = 0;  // Those of the stale ones that were never sent.

  void count(ShareStatus status);
  std::uint64_t rejected() const { return stale - dropped + invalid; }  // By the pool.
};

// Compares the pool hashrate, which the accepted shares stand for, with the miner's own count. It covers one
// algorithm, and its hashrates are unknown before that algorithm's first hash.
class Earnings {
 public:
  void count_work(Seconds time, double hashes, double hashes_per_share);
  void count_pay(double hashes) { accepted_ += hashes; }

  Seconds time() const { return time_; }
  std::optional<double> pool() const { return per_second(accepted_); }
  std::optional<double> local() const { return per_second(hashes_); }
  // With 95% confidence, luck alone parts the two hashrates by less than this.
  std::optional<double> luck() const { return per_second(2 * std::sqrt(variance_)); }

 private:
  std::optional<double> per_second(double hashes) const {
    return time_.count() > 0 ? std::optional(hashes / time_.count()) : std::nullopt;
  }

  Seconds time_{};
  double hashes_ = 0;
  double accepted_ = 0;
  double variance_ = 0;
};

// These add up to the time that a group has existed.
struct TimeSpent {
  Seconds mining{};
  Seconds paused{};  // No GPU was to mine, or the process was stopped.
  Seconds offline{};
  Seconds backup{};  // The part of `mining` that was not for the preferred pool.
};

struct GpuStats {
  ShareCounts shares;
  Earnings earnings;
  Seconds paused{};
};

// What a group of pools has got from its GPUs.
struct PoolStats {
  ShareCounts total;
  std::map<std::size_t, GpuStats> by_gpu;
  Earnings earnings;
  TimeSpent time;
  double hashes = 0;              // That the accepted shares stand for.
  std::array<double, 10> best{};  // In hashes, the highest first.
  Seconds latency{};              // Of the last answer.

  // A share earns only while its algorithm is still the one that is mined.
  void count(const Share& share, ShareStatus status, const Algorithm* mined);
  void forget_earnings();
  GpuStats of(std::size_t gpu) const { return by_gpu.contains(gpu) ? by_gpu.at(gpu) : GpuStats{}; }
};

}  // namespace sluice
