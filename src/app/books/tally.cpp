#include "app/books/tally.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace sluice {

Fate fate_of(const ShareResult& result) {
  if (result.accepted) return Fate::accepted;
  return result.stale ? Fate::stale : Fate::invalid;
}

void ShareCounts::count(Fate fate) {
  ++(fate == Fate::accepted ? accepted : fate == Fate::invalid ? invalid : stale);
  if (fate == Fate::dropped) ++dropped;
}

// Shares come as a Poisson process: hashes / d of them are expected, each is paid d, and so the pay varies by
// hashes * d.
void Earnings::count_work(Seconds time, double hashes, double hashes_per_share) {
  hashes_ += hashes;
  variance_ += hashes * hashes_per_share;
  if (hashes_ > 0) time_ += time;
}

std::optional<PaidRate> Earnings::rate() const {
  const double seconds = time_.count();
  if (seconds <= 0) return std::nullopt;
  return PaidRate{paid_ / seconds, hashes_ / seconds, 2 * std::sqrt(variance_) / seconds};
}

void Tally::count(const Share& share, Fate fate, const Algorithm* mined) {
  CardTally& card = by_gpu[share.gpu];
  total.count(fate);
  card.shares.count(fate);
  if (fate != Fate::accepted) return;
  const double worth = share.job->target.expected_hashes();
  hashes += worth;
  best.back() = std::max(best.back(), share.difficulty() * share.job->hashes_per_difficulty);
  std::ranges::sort(best, std::greater());
  if (share.job->algorithm != mined) return;
  earnings.count_pay(worth);
  card.earnings.count_pay(worth);
}

void Tally::forget_earnings() {
  earnings = {};
  for (auto& [index, card] : by_gpu) card.earnings = {};
}

}  // namespace sluice
