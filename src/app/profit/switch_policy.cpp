#include "app/profit/switch_policy.h"

#include <algorithm>

namespace sluice {
namespace {

constexpr double least_switch_gain = 0.05;  // Of the current revenue.
// A switch must pay for itself within this time, or within `switch-interval` if that is longer.
constexpr Seconds shortest_payback{600};
// What a switch is taken to cost in mining time.
constexpr Seconds time_to_start_kernels{5};
constexpr Seconds time_per_gibibyte_of_dag{2};

bool is_clear_gain(const Earnings& current, const CoinCandidate& other, Seconds interval) {
  const Seconds lost =
      time_to_start_kernels + time_per_gibibyte_of_dag * static_cast<double>(other.dag_bytes) / 0x1p30;
  const Earnings& earnings = other.earnings.value();
  const double cost_of_switch = earnings.revenue * (lost / std::max(interval, shortest_payback));
  return earnings.profit() - cost_of_switch - current.profit() > least_switch_gain * current.revenue;
}

// Of several that are equally good, the first in the settings wins.
struct ReadyCandidates {
  std::optional<std::size_t> first, unmeasured, best;

  explicit ReadyCandidates(const std::vector<CoinCandidate>& all) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      const CoinCandidate& it = all[i];
      if (it.state != CoinCandidate::State::ready) continue;
      if (!first) first = i;
      if (!unmeasured && it.has_price && !it.earnings) unmeasured = i;
      if (it.earnings && (!best || it.earnings->profit() > all[*best].earnings->profit())) best = i;
    }
  }
};

}  // namespace

SwitchDecision decide_switch(const std::vector<CoinCandidate>& candidates, const SwitchState& state,
                             const ProfitSettings& settings) {
  using enum SwitchDecision::Reason;
  using enum CoinCandidate::State;
  const auto earns_too_little = [&](std::size_t index) {
    const std::optional<Earnings>& earnings = candidates[index].earnings;
    return earnings && settings.min_profit && earnings->profit() < *settings.min_profit;
  };
  const auto choose = [&](std::size_t index, SwitchDecision::Reason reason) {
    return SwitchDecision{index, reason, earns_too_little(index)};
  };
  const CoinCandidate& current = candidates[state.current];
  const auto [first, unmeasured, best] = ReadyCandidates(candidates);

  if (current.state == unavailable && first)
    return choose(best.value_or(unmeasured.value_or(*first)), failover);
  // A price that is missing or stale says nothing against the coin that is being mined.
  if (current.state != ready || (!current.has_price && !state.is_provisional))
    return choose(state.current, wait);
  if (current.has_price && !current.earnings) return choose(state.current, measure);
  if (unmeasured) return choose(*unmeasured, measure);
  if (!best || std::ranges::count(candidates, connecting, &CoinCandidate::state) > 0)
    return choose(state.current, wait);

  if (!current.earnings) return choose(*best, profit);
  if (candidates[*best].earnings->profit() <= current.earnings->profit()) return choose(state.current, keep);
  if (state.is_provisional) return choose(*best, profit);
  if (earns_too_little(state.current))
    return earns_too_little(*best) ? choose(state.current, keep) : choose(*best, profit);
  const bool is_worth_it = state.time_on_current >= settings.switch_interval &&
                           is_clear_gain(*current.earnings, candidates[*best], settings.switch_interval);
  return is_worth_it ? choose(*best, profit) : choose(state.current, keep);
}

}  // namespace sluice
