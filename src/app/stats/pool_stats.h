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
  std::uint64_t invalid = 0;  // Rejected, and not stale. The reports call these "rejected".
  std::uint64_t dropped = 0;  // Those of the stale ones that were never sent.

  void count(ShareStatus status);
  std::uint64_t rejected() const { return stale - dropped + invalid; }  // Stale or not.
};

// Compares the pool hashrate, which the accepted shares stand for, with the miner's own count. It covers one
// algorithm, and its hashrates are unknown before that algorithm's first hash.
class PoolHashrateMeter {
 public:
  void count_work(Seconds time, double hashes, double hashes_per_share);
  void count_accepted(double hashes) { accepted_ += hashes; }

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
  Seconds paused{};  // Every GPU was paused, or the process was suspended.
  Seconds offline{};
  Seconds backup{};  // The part of `mining` that was not for the preferred pool.
};

struct GpuStats {
  ShareCounts shares;
  PoolHashrateMeter meter;
  Seconds paused{};
};

// The statistics of one pool group.
struct PoolStats {
  ShareCounts total;
  std::map<std::size_t, GpuStats> by_gpu;
  PoolHashrateMeter meter;
  TimeSpent time;
  double hashes = 0;              // The sum of the accepted shares' difficulties.
  std::array<double, 10> best{};  // The best shares' difficulties, the highest first.
  Seconds latency{};              // Of the pool's last answer to a share.

  // A share adds to the pool hashrate only if its algorithm is still being mined.
  void count(const Share& share, ShareStatus status, const Algorithm* mined);
  void reset_meters();
  GpuStats of(std::size_t gpu) const { return by_gpu.contains(gpu) ? by_gpu.at(gpu) : GpuStats{}; }
};

}  // namespace sluice
