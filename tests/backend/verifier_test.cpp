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
  const auto checks = std::make_shared<HashChecks>(std::make_shared<CheckTotals>(), log.log());
  std::promise<Share> only_share;  // A second would throw, and be logged.
  auto share = only_share.get_future();
  {
    const auto slot =
        std::make_shared<JobSlot>(&algorithm, [&](const Share& it) { only_share.set_value(it); });
    Verifier verifier(std::make_shared<ethash::LightCaches>());
    const auto submit = [&](const JobPtr& of, const Hash& hash, bool is_probe) {
      ASSERT_TRUE(verifier.submit(
          {checks, slot, {.job = of, .nonce = algorithm.nonce.read(input), .digest = {hash}}, is_probe}));
    };
    submit(too_hard, right, false);
    submit(good, just_below, false);
    submit(good, right, true);
    submit(good, right, false);
    EXPECT_EQ(share.get().job, good);
    EXPECT_TRUE(test::comes_true([&] { return checks->state().checked >= 4; }));
  }
  EXPECT_EQ(checks->state().checked, 4U);
  EXPECT_EQ(checks->state().wrong, 1U);
  EXPECT_TRUE(log.has("wrong hash"));
  EXPECT_FALSE(log.has("dropped"));
}

TEST(Verifier, LetsGoOfALightCacheWhileItIsIdle) {
  const Algorithm& algorithm = *find_algorithm("etchash-mini");
  const auto caches = std::make_shared<ethash::LightCaches>();
  auto cache = caches->order(ethash::parameters_of(algorithm).epochs.at(0));
  const std::weak_ptr watched = cache;
  const auto checks = std::make_shared<HashChecks>();
  Verifier verifier(caches);
  const JobPtr job = JobIssuer().issue({.algorithm = &algorithm, .input = Bytes(40)});
  verifier.submit({.checks = checks, .share = {.job = job}, .is_probe = true});
  ASSERT_TRUE(test::comes_true([&] { return checks->state().checked == 1; }));
  cache.reset();
  EXPECT_TRUE(test::comes_true([&] { return watched.expired(); }));
}

TEST(HashChecks, ReachTheirLimitOnlyAboveARateOfWrongHashes) {
  HashChecks checks;
  for (int check = 0; check < 1000; ++check) checks.count(check % 11 != 0);
  EXPECT_FALSE(checks.state().has_reached_limit);
  for (int check = 0; check < 32; ++check) checks.count(check % 8 != 0);
  EXPECT_TRUE(checks.state().has_reached_limit);
}

TEST(HashChecks, ProbesAreRarerWhereTheCpuIsSlowToCheckThem) {
  HashChecks checks;
  checks.count(true, Seconds{0.01});
  EXPECT_EQ(checks.state().probe_interval(Seconds{3}), Seconds{3});
  checks.count(true, Seconds{0.5});
  EXPECT_EQ(checks.state().probe_interval(Seconds{3}), Seconds{12.5});
}

}  // namespace
}  // namespace sluice
