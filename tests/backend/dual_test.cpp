// Dual mining: Quantus as the guest of another coin's kernel, and the search for the balance.
#include <algorithm>
#include <set>
#include <string>

#include "backend/opencl/families/quantus_line.h"
#include "backend/rig.h"
#include "backend/rig/dual_balancer.h"
#include "support/vectors.h"

namespace sluice {
namespace {

JobPtr quantus_job(std::uint64_t rolls) {
  const Algorithm& quantus = *find_algorithm("quantus");
  Bytes input(quantus.min_input);
  for (std::size_t i = 0; i < input.size(); ++i) input[i] = static_cast<std::uint8_t>(37 * i * i + 11);
  return JobIssuer().issue({.algorithm = &quantus,
                            .input = input,
                            .nonce_space = {.free_bits = 32, .rolls = rolls},
                            .rolled_input = [input](std::uint64_t) { return Bytes(input); }});
}

class EachPair : public test::OnDevice,
                 public testing::WithParamInterface<std::pair<const char*, KernelSettings>> {};

TEST_P(EachPair, BothCoinsAgreeWithTheCpuAndNoNonceIsTriedTwice) {
  const Algorithm& pair = *find_pair(GetParam().first);
  const auto searcher = open(pair, GetParam().second);  // Which passes both known answers.
  ASSERT_EQ(searcher->plan().guest, pair.dual);

  // The probe is the last nonce, so the guests go round several times even where groups run one by one.
  const JobPtr job = quantus_job(1);
  const opencl::Guest guest{{.input = job->input, .count = 250, .target = UINT64_MAX, .probe = 249}};
  Bytes input = from_hex(pair.known_answer.input).value();
  const std::uint64_t height = pair.known_answer.height, first = pair.nonce.read(input);
  const std::uint32_t count = searcher->plan().scratch ? 3 : 37;
  const auto quantus = pair.dual->make_hasher(*pair.dual);
  unsigned launches_with_guest = 0;
  std::set<std::uint32_t> main_seen;
  searcher->run({{.input = input, .height = height, .count = count, .target = UINT64_MAX}}, guest, stop,
                [&](const opencl::Finished& launch) {
                  for (const opencl::Found& found : launch.result.value_or(opencl::BatchResult{}).found) {
                    pair.nonce.write(input, first + found.index);
                    EXPECT_EQ(found.digest, searcher->hash_on_cpu(input, height));
                    EXPECT_TRUE(main_seen.insert(found.index).second);
                  }
                  if (!launch.guest) return;
                  ++launches_with_guest;
                  std::set<std::uint32_t> seen;
                  for (const opencl::Found& found : launch.guest_result.found) {
                    const std::uint64_t nonce = pair.dual->nonce.read(job->input) + found.index;
                    EXPECT_EQ(found.digest, quantus->hash(job->input_for(0, nonce), 0));
                    EXPECT_TRUE(seen.insert(found.index).second);
                  }
                  EXPECT_EQ(seen.size(), 250U);
                  EXPECT_EQ(launch.guest_result.guest_hashes, 250U);
                });
  EXPECT_EQ(main_seen.size(), count);
  EXPECT_GT(launches_with_guest, 0U);
}

INSTANTIATE_TEST_SUITE_P(
    OnTheDevice, EachPair,
    testing::Values(
        std::pair("xelishashv3+quantus", KernelSettings{.intensity = 4, .worksize = 2, .kernel = "ahead"}),
        std::pair("etchash-mini+quantus", KernelSettings{.worksize = 32, .kernel = "lanes"}),
        std::pair("karlsenhashv2-mini+quantus", KernelSettings{.worksize = 32, .kernel = "lanes"}),
        std::pair("autolykos2-mini+quantus", KernelSettings{.worksize = 32, .kernel = "lanes"})),
    [](const auto& row) { return test::identifier_of(row.param.first); });

TEST(Pairs, AreFoundInEitherOrderAndByAlias) {
  const Algorithm* const pair = find_pair("xelishashv3+quantus");
  ASSERT_NE(pair, nullptr);
  EXPECT_EQ(find_pair("QPoW+xelisv3"), pair);
  EXPECT_EQ(&pair->first(), find_algorithm("xelishashv3"));
  for (const char* name : {"kawpow+quantus", "quantus+quantus", "xelishashv3+etchash", "xelishashv3", "+"})
    EXPECT_EQ(find_pair(name), nullptr) << name;
}

TEST(GuestNonces, LieOnOneLineAndAreNeverGivenTwice) {
  const JobPtr job = quantus_job(20);
  std::set<std::pair<std::uint64_t, std::uint64_t>> ends;  // Of the ranges, each with its first nonce.
  std::vector<std::uint64_t> lengths;
  while (const auto range = opencl::take_long_line(*job, 1 << 30)) {
    const Bytes input = job->input_for(range->roll, range->first);
    EXPECT_LE(range->count, quantus::line_length(quantus::last_block_of(input)));
    const std::uint64_t first = range->roll << 32 | range->first;
    const auto later = ends.upper_bound({first, UINT64_MAX});
    EXPECT_TRUE(later == ends.end() || later->second >= first + range->count);
    ends.emplace(first + range->count, first);
    lengths.push_back(range->count);
  }
  ASSERT_GE(lengths.size(), 20U);
  lengths.pop_back();  // What was left of the last roll.
  EXPECT_GT(std::ranges::min(lengths), 100'000'000U);
}

// A GPU on which guests cost the main coin little up to an intensity of 16, and much beyond.
std::uint32_t settle(DualBalancer& balancer) {
  while (!balancer.knows_dual_alone()) balancer.record_dual_alone(100, Seconds{0.1});
  while (!balancer.is_settled()) {
    const double guests = balancer.intensity();
    const double main = 1 - 0.002 * guests - 0.02 * std::max(guests - 16, 0.0), dual = guests / (guests + 4);
    balancer.record(balancer.intensity(), {5 * main, 100 * dual}, Seconds{0.1});
  }
  return balancer.intensity();
}

TEST(DualBalancer, FindsTheLargestSumOfTheTwoFractions) {
  DualBalancer balancer;
  EXPECT_EQ(settle(balancer), 16U);
  EXPECT_NEAR(balancer.fractions().main, 0.968, 1e-9);
  EXPECT_NEAR(balancer.fractions().dual, 0.8, 1e-9);
}

TEST(DualBalancer, FollowsThePrices) {
  DualBalancer balancer;
  settle(balancer);
  balancer.set_worth(0.0005);  // Alone, the second coin would earn a hundredth as much.
  EXPECT_EQ(settle(balancer), 4U);
  balancer.set_worth(0.5);  // Ten times as much.
  EXPECT_EQ(settle(balancer), 32U);
}

TEST(DualBalancer, IsNotFooledByAGpuThatThrottlesLate) {
  DualBalancer balancer;
  while (!balancer.knows_dual_alone()) balancer.record_dual_alone(100, Seconds{0.1});
  // From an intensity of 8 on, the power limit takes a tenth, but only after a second.
  for (double hot_time = 0; !balancer.is_settled();) {
    const double guests = balancer.intensity(), dual = guests / (guests + 4);
    hot_time = guests >= 8 ? hot_time + 0.1 : 0;
    const double clock = hot_time > 1 ? 0.9 : 1;
    balancer.record(balancer.intensity(), {5 * clock, 100 * dual * clock}, Seconds{0.1});
  }
  EXPECT_GT(balancer.intensity(), 8U);
  EXPECT_NEAR(balancer.fractions().main, 0.9, 1e-9);
}

TEST(DualBalancer, IgnoresLaunchesOfAnotherIntensity) {
  DualBalancer balancer;
  while (!balancer.knows_dual_alone()) balancer.record_dual_alone(100, Seconds{0.1});
  for (int launch = 0; launch < 100; ++launch) balancer.record(8, {1, 1}, Seconds{0.1});
  EXPECT_EQ(balancer.intensity(), 0U);
}

}  // namespace
}  // namespace sluice
