#include "backend/rig/verifier.h"

#include <gtest/gtest.h>

#include <future>
#include <memory>

#include "crypto/ethash/algorithms.h"
#include "support/recorded_log.h"
#include "support/waiting.h"

namespace sluice {
namespace {

TEST(Verifier, OnlyARightHashThatMeetsTheWholeTargetIsAShare) {
  const Algorithm& algorithm = default_algorithm();
  const Bytes input = from_hex(algorithm.known_answer.input).value();
  const Hash right = hash_from_hex(algorithm.known_answer.hash).value();
  Hash just_below = right;
  ASSERT_NE(just_below.back()--, 0);

  JobIssuer issuer;
  const auto job = [&](const Hash& target, bool clean) {
    return issuer.issue({.algorithm = &algorithm,
                         .input = input,
                         .target = Target::from_number(target, ByteOrder::big),
                         .nonce_space = {.free_bits = 64},
                         .clean = clean});
  };
  const JobPtr too_hard = job(just_below, true), good = job(right, false);
  const test::RecordedLog log;
  Host host({}, Log());
  Card gpu(host, {}, log.log());
  std::promise<Share> only_share;  // A second would throw, and be logged.
  auto share = only_share.get_future();
  {
    const auto board =
        std::make_shared<JobSlot>(&algorithm, [&](const Share& it) { only_share.set_value(it); });
    Verifier verifier(std::make_shared<ethash::LightCaches>());
    const auto submit = [&](const JobPtr& of, const Hash& hash, bool is_probe) {
      ASSERT_TRUE(verifier.submit(
          {&gpu, board, {.job = of, .nonce = algorithm.nonce.read(input), .digest = {hash}}, is_probe}));
    };
    submit(too_hard, right, false);
    submit(good, just_below, false);
    submit(good, right, true);
    submit(good, right, false);
    EXPECT_EQ(share.get().job, good);
    EXPECT_TRUE(test::comes_true([&] { return gpu.status().checked >= 4; }));
  }
  EXPECT_EQ(gpu.status().checked, 4U);
  EXPECT_EQ(gpu.status().wrong, 1U);
  EXPECT_TRUE(log.has("wrong hash"));
  EXPECT_FALSE(log.has("dropped"));
}

TEST(Verifier, LetsGoOfALightCacheWhileItIsIdle) {
  const Algorithm& algorithm = *find_algorithm("etchash-mini");
  const auto caches = std::make_shared<ethash::LightCaches>();
  auto cache = caches->order(ethash::parameters_of(algorithm).epochs.at(0));
  const std::weak_ptr watched = cache;
  Host host({}, Log());
  Card gpu(host, {}, Log());
  Verifier verifier(caches);
  const JobPtr job = JobIssuer().issue({.algorithm = &algorithm, .input = Bytes(40)});
  verifier.submit({.gpu = &gpu, .share = {.job = job}, .is_probe = true});
  ASSERT_TRUE(test::comes_true([&] { return gpu.status().checked == 1; }));
  cache.reset();
  EXPECT_TRUE(test::comes_true([&] { return watched.expired(); }));
}

TEST(Card, RaisesAnAlarmOnlyAboveTheRateOfWrongHashes) {
  Host host({}, Log());
  Card gpu(host, {}, Log());
  for (int check = 0; check < 1000; ++check) gpu.count_check(check % 11 != 0);
  EXPECT_EQ(gpu.alarms(), 0U);
  for (int check = 0; check < 32; ++check) gpu.count_check(check % 8 != 0);
  EXPECT_EQ(gpu.alarms(), 1U);
}

TEST(Card, AnotherAlgorithmStartsTheAveragesAnew) {
  const Algorithm &first = *find_algorithm("sha256d"), &second = *find_algorithm("cn/r");
  const auto board = std::make_shared<JobSlot>(&first);
  Host host({}, Log());
  Card gpu(host, {.board = board}, Log());
  const auto hash_for_20_s = [&](const Algorithm& algorithm, double rate) {
    const Clock::time_point end = after(Seconds{3600});
    gpu.count_launch(algorithm, after(Seconds{-20}, end), end, 20 * rate, 1);
  };
  gpu.turn_to(first);
  hash_for_20_s(first, 1e9);
  EXPECT_EQ(gpu.status().rates.front(), 1e9);
  board->post(
      JobIssuer().issue({.algorithm = &second, .input = Bytes(76), .nonce_space = {.free_bits = 32}}));
  EXPECT_EQ(gpu.status().rates.front(), std::nullopt);
  gpu.turn_to(second);
  hash_for_20_s(first, 1e9);  // By a thread that has yet to turn.
  hash_for_20_s(second, 100);
  EXPECT_EQ(gpu.status().rates.front(), 100);
}

TEST(Card, IdlesOnlyWhileAllOfItsThreadsDo) {
  Host host({}, Log());
  Card gpu(host, {}, Log());
  gpu.turn_to(default_algorithm(), 2);
  gpu.set_obstacle(1, "no memory");
  EXPECT_EQ(gpu.status().halt(), "");
  gpu.set_obstacle(0, "no memory");
  EXPECT_EQ(gpu.status().halt(), "idle: no memory");
  gpu.set_obstacle(1, "");
  EXPECT_EQ(gpu.status().halt(), "");
  gpu.turn_to(default_algorithm(), 1);
  EXPECT_EQ(gpu.status().halt(), "idle: no memory");
}

TEST(Card, ProbesAreRarerWhereTheCpuIsSlowToCheckThem) {
  Host host({}, Log());
  Card gpu(host, {}, Log());
  gpu.count_check(true, Seconds{0.01});
  EXPECT_EQ(gpu.probe_interval(Seconds{3}), Seconds{3});
  gpu.count_check(true, Seconds{0.5});
  EXPECT_EQ(gpu.probe_interval(Seconds{3}), Seconds{12.5});
}

}  // namespace
}  // namespace sluice
