#include "app/supervision/alarms.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <utility>
#include <vector>

#include "app/stats/pool_stats.h"

namespace sluice {
namespace {

constexpr Seconds patience{120};
constexpr double year = 365.25 * 86400;

// A GPU that loses 30% of its work to new jobs, so that its silences are longer than the watch expects.
int alarms_by_chance(double years, double seconds_per_share, unsigned seed) {
  std::minstd_rand random(seed);
  std::exponential_distribution<double> gap(0.7 / seconds_per_share);
  NoSharesAlarm watch;
  int alarms = 0;
  for (double time = 0; time < years * year;) {
    const double silence = gap(random);
    alarms += watch.count_silence(Seconds{silence}, silence / seconds_per_share, patience).has_value();
    watch.count_share();
    time += silence;
  }
  return alarms;
}

TEST(Watchdog, AHealthyRigHasNoFalseSilenceInAYear) {
  // The worst pace: faster shares would need a longer run of bad luck to fill the patience.
  EXPECT_EQ(alarms_by_chance(1, patience.count() / NoSharesAlarm::shares_overdue, 1), 0);
  EXPECT_EQ(alarms_by_chance(12, 120, 2), 0);  // Twelve GPUs, and a share every 10 s.
}

TEST(Watchdog, ASilenceMustBeBothLongAndUnlikely) {
  const auto seconds_to_alarm = [](double seconds_per_share, Seconds wanted) {
    NoSharesAlarm watch;
    for (int time = 1; time < 10'000; ++time) {
      if (watch.count_silence(Seconds{1}, 1 / seconds_per_share, wanted)) return time;
    }
    return 0;
  };
  EXPECT_EQ(seconds_to_alarm(0.5, patience), 120);
  EXPECT_EQ(seconds_to_alarm(16, patience), 480);
  EXPECT_EQ(seconds_to_alarm(1, Seconds{0}), 0);
}

// Each GPU's rate jitters, sags by a quarter in the day's heat, and stalls for a whole spell now and then.
TEST(Watchdog, AHealthyRigHasNoFalseDropInAYear) {
  std::minstd_rand random(3);
  std::normal_distribution<double> jitter(1, 0.05);
  std::bernoulli_distribution stalls(1.0 / 1000);
  const Seconds spell = patience / 3;
  const auto spells = static_cast<int>(year / spell.count());
  LowHashrateAlarm watch;
  int alarms = 0;
  for (int i = 0; i < spells; ++i) {
    const double rate = stalls(random) ? 0 : jitter(random) * (i % 2160 < 700 ? 0.75 : 1);
    alarms += watch.count_work(spell, rate * spell.count(), patience).has_value();
  }
  EXPECT_EQ(alarms, 0);
}

TEST(Watchdog, AGpuThatStaysSlowRaisesOneAlarm) {
  LowHashrateAlarm watch;
  std::vector<int> alarms;
  for (int time = 1; time < 4000; ++time) {
    if (const auto drop = watch.count_work(Seconds{1}, time <= 600 ? 100 : 40, patience)) {
      alarms.push_back(time);
      EXPECT_EQ(std::pair(drop->rate, drop->usual), std::pair(40.0, 100.0));
    }
  }
  EXPECT_EQ(alarms, std::vector{720});
}

TEST(Watchdog, SharingTheGpuIsNoDropButAFallWithinThePairIs) {
  CoinHashrateAlarm watch;
  const auto alarms_in = [&](int seconds, double rate, std::optional<std::uint32_t> dual_intensity) {
    int alarms = 0;
    while (seconds-- > 0) alarms += watch.count_work(Seconds{1}, rate, patience, dual_intensity).has_value();
    return alarms;
  };
  EXPECT_EQ(alarms_in(600, 100, std::nullopt), 0);
  EXPECT_EQ(alarms_in(600, 40, 16), 0);  // The other coin has work again.
  EXPECT_EQ(alarms_in(600, 10, 2), 0);   // The balance has changed.
  // The other coin pauses at every block, which must not hide the fall.
  int alarms = 0;
  for (int block = 0; block < 5; ++block) alarms += alarms_in(60, 4, 2) + alarms_in(5, 100, std::nullopt);
  EXPECT_EQ(alarms, 1);
}

TEST(PoolHashrateMeter, ChanceStaysWithinTheMargin19TimesIn20) {
  std::minstd_rand random(4);
  int outside = 0;
  for (int night = 0; night < 2000; ++night) {
    PoolHashrateMeter meter;
    for (const double difficulty : {1e3, 8e3, 2e3}) {
      meter.count_work(Seconds{1000}, 1e6, difficulty);
      meter.count_accepted(difficulty * std::poisson_distribution<int>(1e6 / difficulty)(random));
    }
    ASSERT_EQ(meter.local(), 1000);
    outside += std::abs(meter.pool().value() - 1000) > meter.luck();
  }
  EXPECT_NEAR(outside, 100, 40);
}

}  // namespace
}  // namespace sluice
