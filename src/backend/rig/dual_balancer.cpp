#include "backend/rig/dual_balancer.h"

#include <algorithm>
#include <array>
#include <utility>

namespace sluice {
namespace {

// Multiples of four load the four schedulers of a compute unit evenly.
constexpr std::array ladder{4U, 8U, 12U, 16U, 20U, 24U, 32U, 48U, 64U};
constexpr Seconds settling_time{0.25};  // For the launches' size and the GPU's clock to adapt.
constexpr Seconds measuring_time{0.5};
constexpr double clear_fall = 0.02;

}  // namespace

void DualBalancer::set_worth(std::optional<double> worth) {
  if (std::exchange(worth_, worth) != worth && is_settled_) choose();
}

void DualBalancer::forget_main() {
  DualBalancer fresh;
  fresh.alone_.dual = alone_.dual;
  *this = fresh;
}

// Nothing until the trial has lasted long enough.
std::optional<DualBalancer::Hashrates> DualBalancer::measure(Hashrates hashes, Seconds time) {
  if (std::exchange(time_, time_ + time) < settling_time) return std::nullopt;
  counted_hashes_.main += hashes.main;
  counted_hashes_.dual += hashes.dual;
  counted_time_ += time;
  if (counted_time_ < measuring_time) return std::nullopt;
  time_ = {};
  const double seconds = std::exchange(counted_time_, {}).count();
  const Hashrates total = std::exchange(counted_hashes_, {});
  return Hashrates{total.main / seconds, total.dual / seconds};
}

void DualBalancer::record_dual_alone(double hashes, Seconds time) {
  if (!knows_dual_alone()) alone_ = measure({0, hashes}, time).value_or(alone_);
}

bool DualBalancer::record(std::uint32_t intensity, Hashrates hashes, Seconds time) {
  if (is_settled_ || intensity != intensity_ || !knows_dual_alone()) return false;
  const std::optional<Hashrates> result = measure(hashes, time);
  if (!result) return false;
  if (intensity == 0) {
    alone_.main = result->main;
  } else {
    results_[intensity] = *result;
  }
  choose();
  return is_settled_;
}

// It climbs the ladder until the score has clearly fallen, or has not risen for two rungs.
void DualBalancer::choose() {
  std::uint32_t best = ladder.front();
  double best_score = 0;
  unsigned rungs_past_best = 0;
  for (const std::uint32_t rung : ladder) {
    const auto result = results_.find(rung);
    if (result == results_.end()) {
      intensity_ = rung;
      is_settled_ = false;
      return;
    }
    const double score =
        result->second.main + worth_.value_or(alone_.main / alone_.dual) * result->second.dual;
    if (score > best_score) {
      best = rung;
      best_score = score;
      rungs_past_best = 0;
    } else if (++rungs_past_best == 2 || score < (1 - clear_fall) * best_score) {
      break;
    }
  }
  intensity_ = best;
  is_settled_ = true;
}

DualBalancer::Hashrates DualBalancer::fractions() const {
  const Hashrates& result = results_.at(intensity_);
  return {result.main / alone_.main, result.dual / alone_.dual};
}

}  // namespace sluice
