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
constexpr Seconds final_time{0.75};  // For each of those two, in the final trials.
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
  if (std::exchange(time_, time_ + time) < (is_final_ ? final_time : settling_time)) return std::nullopt;
  counted_hashes_.main += hashes.main;
  counted_hashes_.dual += hashes.dual;
  counted_time_ += time;
  if (counted_time_ < (is_final_ ? final_time : measuring_time)) return std::nullopt;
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
  // If a guest is faster than the second coin was alone, something else had the GPU then.
  alone_.dual = std::max(alone_.dual, result->dual);
  if (intensity == 0) {
    alone_.main = result->main;
  } else {
    (is_final_ ? finals_ : results_)[intensity] = *result;
  }
  choose();
  return is_settled_;
}

double DualBalancer::score(const Hashrates& result) const {
  return result.main + worth_.value_or(alone_.main / alone_.dual) * result.dual;
}

// It climbs the ladder until the score has clearly fallen, or has not risen for two rungs. A GPU takes a
// while to throttle at its power limit, which flatters the rung that first reaches it. So the best rung and
// the one above it are then measured again, for longer.
void DualBalancer::choose() {
  const auto needs_trial = [&](std::uint32_t rung, bool is_final) {
    intensity_ = rung;
    is_final_ = is_final;
    is_settled_ = (is_final ? finals_ : results_).contains(rung);
    return !is_settled_;
  };
  std::size_t best = 0;
  for (std::size_t rung = 0; rung < ladder.size() && rung <= best + 2; ++rung) {
    if (needs_trial(ladder[rung], false)) return;
    const double gain = score(results_[ladder[rung]]) / score(results_[ladder[best]]);
    if (gain > 1) best = rung;
    if (gain < 1 - clear_fall) break;
  }
  const std::uint32_t lower = ladder[best], upper = ladder[std::min(best + 1, ladder.size() - 1)];
  if (needs_trial(upper, true) || needs_trial(lower, true)) return;
  intensity_ = score(finals_[upper]) > score(finals_[lower]) ? upper : lower;
}

DualBalancer::Hashrates DualBalancer::fractions() const {
  const Hashrates& result = finals_.at(intensity_);
  return {result.main / alone_.main, result.dual / alone_.dual};
}

}  // namespace sluice
