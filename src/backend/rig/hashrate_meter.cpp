#include "backend/rig/hashrate_meter.h"

#include <algorithm>

namespace sluice {
namespace {

constexpr Seconds resolution{0.25};

// A launch in progress has not been counted yet, so a shorter silence is no sign of idling.
constexpr Seconds idle_after{2};

}  // namespace

void HashrateMeter::add(Clock::time_point start, Clock::time_point end, double hashes) {
  if (marks_.empty()) first_start_ = start;
  if (marks_.empty() || start - marks_.back().time > resolution) marks_.push_back({start, total()});
  const Mark mark{std::max(end, marks_.back().time), total() + hashes};
  if (marks_.size() > 2 && mark.time - marks_[marks_.size() - 2].time < resolution) marks_.pop_back();
  marks_.push_back(mark);
  while (mark.time - marks_[1].time > longest_window + idle_after) marks_.pop_front();
}

double HashrateMeter::total_at(Clock::time_point time) const {
  const auto later = std::ranges::upper_bound(marks_, time, {}, &Mark::time);
  if (later == marks_.end()) return total();
  if (later == marks_.begin()) return later->total;
  const Mark& earlier = later[-1];
  return earlier.total +
         (later->total - earlier.total) * (Seconds(time - earlier.time) / (later->time - earlier.time));
}

std::optional<double> HashrateMeter::rate(Seconds window, Clock::time_point now) const {
  if (marks_.empty()) return std::nullopt;
  const Clock::time_point end = now - marks_.back().time < idle_after ? marks_.back().time : now;
  if (end - first_start_ < window) return std::nullopt;
  return (total() - total_at(after(-window, end))) / window.count();
}

}  // namespace sluice
