// The failover policy with the default settings, on a clock that the tests move.
#include "net/pool/failover.h"

#include <gtest/gtest.h>

namespace sluice::test {
namespace {

class Failover : public testing::Test {
 protected:
  using Grade = PoolHealth::Grade;

  void pass(double seconds) { now = after(Seconds(seconds), now); }

  FailoverPlan plan() {
    const FailoverPlan result = plan_failover({&first, &backup}, current, now);
    current = result.mine_for;
    return result;
  }

  void fail_over() {
    first.on_failure(now);
    backup.on_job(now);
    EXPECT_EQ(plan().mine_for, 1U);
  }

  NetworkSettings settings;
  PoolHealth first{settings};
  PoolHealth backup{settings};
  Clock::time_point now;
  std::optional<std::size_t> current;
};

TEST_F(Failover, TheFirstFailureBringsInTheBackupWhateverRetriesSays) {
  settings.retries = 1000;
  first.await_job(now);
  EXPECT_EQ(plan().needed, 1U);
  first.on_failure(now);
  EXPECT_EQ(plan().needed, 2U);
  EXPECT_FALSE(first.may_connect(now, true));
  EXPECT_EQ(first.next_change(now), after(Seconds(5), now));
  pass(5);
  EXPECT_TRUE(first.may_connect(now, true));
}

TEST_F(Failover, ASilentPoolGetsTwoSecondsAndTakesOverWithItsFirstJob) {
  first.await_job(now);
  EXPECT_EQ(first.next_change(now), after(Seconds(2), now));
  pass(2);
  EXPECT_EQ(plan().needed, 2U);
  backup.on_job(now);
  EXPECT_EQ(plan().mine_for, 1U);
  first.on_job(now);
  EXPECT_EQ(plan().mine_for, 0U);
  EXPECT_EQ(plan().needed, 1U);
}

TEST_F(Failover, TheBackupStaysUntilTheFirstPoolHasLasted) {
  fail_over();
  for (const double life : {0.1, 9.0, 17.0, 30.0}) {
    pass(5);
    first.on_job(now);
    pass(life);
    EXPECT_EQ(plan().mine_for, 1U) << life;
    first.on_failure(now);
  }
  first.on_job(now);
  pass(60);
  EXPECT_EQ(plan().mine_for, 0U);

  // After a connection that worked for long, the trial is short again.
  pass(3600);
  fail_over();
  first.on_job(now);
  EXPECT_EQ(first.next_change(after(Seconds(5), now)), after(Seconds(10), now));
}

TEST_F(Failover, APoolOnTrialIsMinedWhileNoOtherWorksAndIsNotLeftForNothing) {
  first.on_failure(now);
  first.on_job(now);
  EXPECT_EQ(plan().mine_for, 0U);
  backup.on_job(now);
  EXPECT_EQ(plan().mine_for, 0U);
  EXPECT_EQ(plan().needed, 2U);
  pass(10);
  EXPECT_EQ(plan().needed, 1U);
}

TEST_F(Failover, StaleSharesCountOnlyIfTheyKeepComing) {
  for (int i = 0; i < 100; ++i) first.on_rejected(now, true);
  EXPECT_FALSE(first.pays_nothing(now));
  pass(10);
  EXPECT_TRUE(first.pays_nothing(now));

  first.on_accepted();
  for (unsigned i = 0; i < PoolHealth::max_rejections; ++i) {
    EXPECT_FALSE(first.pays_nothing(now));
    first.on_rejected(now, false);
  }
  EXPECT_TRUE(first.pays_nothing(now));
}

TEST_F(Failover, APenaltyHoldsOnlyWhileAnotherPoolWorksAndDoublesUpToACap) {
  EXPECT_EQ(first.penalize(now, Grade::penalized).count(), 120);
  fail_over();
  pass(119);
  EXPECT_FALSE(first.may_connect(now, plan().has_good_pool));
  backup.on_failure(now);
  EXPECT_TRUE(first.may_connect(now, plan().has_good_pool));

  EXPECT_EQ(first.penalize(now, Grade::penalized).count(), 240);
  for (int i = 0; i < 1000; ++i) first.penalize(now, Grade::penalized);
  EXPECT_EQ(first.penalize(now, Grade::penalized).count(), 3840);
}

TEST_F(Failover, JobsThatNoGpuCanMineAreTheLastChoice) {
  first.on_job(now);
  first.penalize(now, Grade::unusable);
  EXPECT_EQ(plan().needed, 2U);
  backup.on_job(now);
  EXPECT_EQ(plan().mine_for, 1U);
  pass(60);
  backup.penalize(now, Grade::unusable);
  EXPECT_EQ(plan().mine_for, 1U);
  pass(60);
  EXPECT_EQ(plan().mine_for, 0U);
}

TEST_F(Failover, TheRetryPauseGrowsUpToACap) {
  for (const double pause : {5.0, 5.0, 5.0, 5.0, 5.0, 7.5}) EXPECT_EQ(first.on_failure(now).count(), pause);
  for (int i = 0; i < 10'000; ++i) first.on_failure(now);
  for (const auto& [base, pause] : {std::pair(5, 60), {1, 12}, {300, 300}}) {
    settings.retry_pause = Seconds(base);
    EXPECT_EQ(first.on_failure(now).count(), pause);
  }
  settings.retry_pause = {};
  EXPECT_GT(backup.on_failure(now).count(), 0);
  EXPECT_EQ(backup.on_failure(now, Seconds(900)).count(), 900);
}

}  // namespace
}  // namespace sluice::test
