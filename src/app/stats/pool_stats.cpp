#include "app/stats/pool_stats.h"

#include <algorithm>
#include <functional>

namespace sluice {

ShareStatus status_of(const ShareResult& result) {
  if (result.accepted) return ShareStatus::accepted;
  return result.stale ? ShareStatus::stale : ShareStatus::invalid;
}

void ShareCounts::count(ShareStatus status) {
  ++(status == ShareStatus::accepted ? accepted : status == ShareStatus::invalid ? invalid : stale);
  if (status == ShareStatus::dropped) ++dropped;
}

// Shares arrive as a Poisson process. At difficulty d, hashes / d shares are expected and each counts d, so
// their sum has the variance hashes * d.
void PoolHashrateMeter::count_work(Seconds time, double hashes, double hashes_per_share) {
  hashes_ += hashes;
  variance_ += hashes * hashes_per_share;
  if (hashes_ > 0) time_ += time;
}

void PoolStats::count(const Share& share, ShareStatus status, const Algorithm* mined) {
  GpuStats& gpu = by_gpu[share.gpu];
  total.count(status);
  gpu.shares.count(status);
  if (status != ShareStatus::accepted) return;
  const double worth = share.job->target.expected_hashes();
  hashes += worth;
  best.back() = std::max(best.back(), share.difficulty() * share.job->hashes_per_difficulty);
  std::ranges::sort(best, std::greater());
  if (share.job->algorithm != mined) return;
  meter.count_accepted(worth);
  gpu.meter.count_accepted(worth);
}

void PoolStats::reset_meters() {
  meter = {};
  for (auto& [index, gpu] : by_gpu) gpu.meter = {};
}

}  // namespace sluice
