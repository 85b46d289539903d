#include "app/supervision/alarms.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace sluice {
namespace {

constexpr unsigned spells_in_timeout = 3;
constexpr std::size_t spells_kept = 15;
constexpr double slow_part = 0.5;

}  // namespace

std::optional<Seconds> SilenceWatch::count_silence(Seconds time, double expected_shares, Seconds timeout) {
  time_ += time;
  expected_shares_ += expected_shares;
  if (expected_shares_ < shares_overdue || time_ < timeout || timeout == Seconds{0}) return std::nullopt;
  return std::exchange(*this, {}).time_;
}

std::optional<PaceWatch::Drop> PaceWatch::count_work(Seconds time, double hashes, Seconds timeout) {
  if (timeout == Seconds{0}) return std::nullopt;
  time_ += time;
  hashes_ += hashes;
  if (time_ < timeout / spells_in_timeout) return std::nullopt;
  const double rate = std::exchange(hashes_, 0) / std::exchange(time_, {}).count();
  const std::optional<double> usual = usual_rate();
  if (usual && rate < slow_part * *usual) {
    if (++slow_spells_ < spells_in_timeout) return std::nullopt;
    *this = {};
    return Drop{rate, *usual};
  }
  slow_spells_ = 0;
  rates_.push_back(rate);
  if (rates_.size() > spells_kept) rates_.pop_front();
  return std::nullopt;
}

std::optional<double> PaceWatch::usual_rate() const {
  if (rates_.size() < spells_in_timeout) return std::nullopt;
  std::vector<double> sorted(rates_.begin(), rates_.end());
  std::ranges::sort(sorted);
  return sorted[sorted.size() / 2];
}

}  // namespace sluice
