#include "backend/rig/verifier.h"

#include <gtest/gtest.h>

#include <future>

#include "support/recorded_log.h"

namespace sluice {
namespace {

TEST(Verifier, OnlyARightHashThatMeetsTheWholeTargetOfALiveJobIsAShare) {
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
  const JobPtr replaced = job(right, true), too_hard = job(just_below, true), good = job(right, false);
  JobBoard board;
  board.post(good);
  const test::RecordedLog log;
  Card gpu({}, log.log());
  std::promise<Share> only_share;  // A second would throw, and be logged.
  auto share = only_share.get_future();
  {
    Verifier verifier(board, [&](const Share& it) { only_share.set_value(it); });
    const auto submit = [&](const JobPtr& of, const Hash& hash, bool is_probe) {
      ASSERT_TRUE(verifier.submit(
          {&gpu, {.job = of, .nonce = algorithm.nonce.read(input), .digest = {hash}}, is_probe}));
    };
    submit(replaced, right, false);
    submit(too_hard, right, false);
    submit(good, just_below, false);
    submit(good, right, true);
    submit(good, right, false);
    EXPECT_EQ(share.get().job, good);
  }
  EXPECT_EQ(gpu.status().checked, 4U);
  EXPECT_EQ(gpu.status().wrong, 1U);
  EXPECT_TRUE(log.has("wrong hash"));
  EXPECT_FALSE(log.has("dropped"));
}

TEST(Card, RaisesAnAlarmOnlyAboveTheRateOfWrongHashes) {
  Card gpu({}, Log());
  for (int check = 0; check < 1000; ++check) gpu.count_check(check % 11 != 0);
  EXPECT_EQ(gpu.alarms(), 0U);
  for (int check = 0; check < 32; ++check) gpu.count_check(check % 8 != 0);
  EXPECT_EQ(gpu.alarms(), 1U);
}

TEST(Card, ProbesAreRarerWhereTheCpuIsSlowToCheckThem) {
  Card gpu({}, Log());
  gpu.count_check(true, Seconds{0.01});
  EXPECT_EQ(gpu.probe_interval(Seconds{3}), Seconds{3});
  gpu.count_check(true, Seconds{0.5});
  EXPECT_EQ(gpu.probe_interval(Seconds{3}), Seconds{12.5});
}

}  // namespace
}  // namespace sluice
