#include "app/profit/switch_policy.h"

#include <gtest/gtest.h>

namespace sluice {
namespace {

using enum SwitchDecision::Reason;
using enum CoinCandidate::State;

constexpr CoinCandidate unpriced{};
constexpr CoinCandidate unmeasured{.has_price = true};
constexpr SwitchState settled{.time_on_current = Seconds{3600}, .is_provisional = false};
constexpr SwitchState just_switched{.time_on_current = Seconds{599}, .is_provisional = false};
constexpr SwitchState starting{};

CoinCandidate earning(double revenue, double cost = 0, CoinCandidate::State state = ready) {
  return {.state = state, .has_price = true, .earnings = Earnings{revenue, cost}};
}

SwitchDecision decide(const std::vector<CoinCandidate>& candidates, const SwitchState& state = settled,
                      std::optional<double> min_profit = {}) {
  return decide_switch(candidates, state, {.min_profit = min_profit});
}

SwitchDecision to(std::size_t choice, SwitchDecision::Reason reason, bool pauses = false) {
  return {choice, reason, pauses};
}

TEST(SwitchPolicy, OnlyAClearGainSwitches) {
  EXPECT_EQ(decide({earning(1), earning(1.05)}), to(0, keep));
  EXPECT_EQ(decide({earning(1), earning(1.07), earning(0.5)}), to(1, profit));
  EXPECT_EQ(decide({earning(1), earning(1.07), earning(2)}), to(2, profit));
  EXPECT_EQ(decide({earning(0), earning(0)}), to(0, keep));
}

TEST(SwitchPolicy, ProfitCountsAndNotRevenue) {
  EXPECT_EQ(decide({earning(1, 0.2), earning(1.5, 0.8)}), to(0, keep));
  EXPECT_EQ(decide({earning(1, 2), earning(0.5, 1)}), to(1, profit));
  // Doubling a tiny profit is still within the noise of the revenue.
  EXPECT_EQ(decide({earning(1, 0.99), earning(1.01, 0.99)}), to(0, keep));
}

TEST(SwitchPolicy, TheGainMustOutweighTheDag) {
  CoinCandidate with_dag = earning(1.07);
  with_dag.dag_bytes = std::uint64_t{8} << 30;
  EXPECT_EQ(decide({earning(1), with_dag}), to(0, keep));
  EXPECT_EQ(decide_switch({earning(1), with_dag}, settled, {.switch_interval = Seconds{3600}}),
            to(1, profit));
  with_dag.earnings = Earnings{1.1};
  EXPECT_EQ(decide_switch({earning(1), with_dag}, settled, {.switch_interval = Seconds{1}}), to(1, profit));
}

TEST(SwitchPolicy, ACoinIsKeptForTheIntervalUnlessItWasProvisional) {
  EXPECT_EQ(decide({earning(1), earning(2)}, just_switched), to(0, keep));
  EXPECT_EQ(decide({earning(1), earning(1.01)}, starting), to(1, profit));
  EXPECT_EQ(decide({earning(1), earning(1)}, {.current = 1}), to(1, keep));
}

TEST(SwitchPolicy, EachPricedCoinIsMeasuredInTurn) {
  EXPECT_EQ(decide({unmeasured, unmeasured}, {.current = 1}), to(1, measure));
  EXPECT_EQ(decide({earning(1), unpriced, unmeasured}, starting), to(2, measure));
  EXPECT_EQ(decide({earning(1, 2), unmeasured}, settled, 0), to(1, measure));
}

TEST(SwitchPolicy, AMissingPriceCausesNoSwitchAndNoPause) {
  EXPECT_EQ(decide({unpriced, earning(9)}, settled, 100), to(0, wait));
  EXPECT_EQ(decide({unpriced, unpriced}, starting, 100), to(0, wait));
  EXPECT_EQ(decide({unpriced, earning(9)}, starting), to(1, profit));
}

TEST(SwitchPolicy, ACoinWithoutWorkIsSkippedOrLeftAtOnce) {
  EXPECT_EQ(decide({earning(1), earning(9, 0, unavailable)}), to(0, keep));
  EXPECT_EQ(decide({earning(1), earning(2), earning(9, 0, connecting)}, starting), to(0, wait));
  EXPECT_EQ(decide({earning(1, 0, connecting), earning(9)}), to(0, wait));
  EXPECT_EQ(decide({earning(9, 0, unavailable), earning(1), earning(2)}, just_switched), to(2, failover));
  EXPECT_EQ(decide({{.state = unavailable}, unpriced}), to(1, failover));
  EXPECT_EQ(decide({{.state = unavailable}, {.state = unavailable}}), to(0, wait));
}

TEST(SwitchPolicy, AGpuPausesOnlyWhileItsBestCoinEarnsTooLittle) {
  EXPECT_EQ(decide({earning(1, 2)}, settled, 0), to(0, keep, true));
  EXPECT_EQ(decide({earning(1, 1)}, settled, 0), to(0, keep));
  EXPECT_EQ(decide({earning(1, 2), earning(1.9, 2)}, settled, 0), to(0, keep, true));
  EXPECT_EQ(decide({earning(1.99, 2), earning(2.01, 2)}, just_switched, 0), to(1, profit));
  EXPECT_EQ(decide({earning(1, 2)}), to(0, keep));
}

}  // namespace
}  // namespace sluice
