#include "work/job.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>
#include <thread>

namespace sluice {
namespace {

constexpr std::uint64_t seed = 20190323;

Hash random_hash(std::mt19937_64& random) {
  Hash hash;
  std::ranges::generate(hash, [&] { return static_cast<std::uint8_t>(random()); });
  return hash;
}

Hash reversed(Hash hash) {
  std::ranges::reverse(hash);
  return hash;
}

TEST(Target, IsMetUpToItsNumberInEitherByteOrder) {
  std::mt19937_64 random(seed);
  for (int round = 0; round < 1000; ++round) {
    const Hash number = random_hash(random);
    const Target target = Target::from_number(number, ByteOrder::big);
    ASSERT_EQ(Target::from_number(reversed(number), ByteOrder::little), target);
    ASSERT_TRUE(target.met_by(number, ByteOrder::big));

    // Alike up to one byte, so that every position gets to decide.
    const std::size_t position = random() % number.size();
    Hash hash = random_hash(random);
    std::copy_n(number.begin(), position, hash.begin());
    if (hash[position] == number[position]) continue;
    const bool smaller = hash[position] < number[position];
    ASSERT_EQ(target.met_by(hash, ByteOrder::big), smaller);
    ASSERT_EQ(target.met_by(reversed(hash), ByteOrder::little), smaller);
  }
}

TEST(Target, BelowExcludesItsBound) {
  std::mt19937_64 random(seed);
  for (const std::uint64_t bound : {std::uint64_t{1}, random(), random() >> 32, UINT64_MAX}) {
    const Target target = Target::below(bound);
    Hash hash{};
    store_integer(std::span(hash).first(8), bound, ByteOrder::big);
    EXPECT_FALSE(target.met_by(hash, ByteOrder::big));
    hash.fill(0xff);
    store_integer(std::span(hash).first(8), bound - 1, ByteOrder::big);
    EXPECT_TRUE(target.met_by(hash, ByteOrder::big));
    EXPECT_EQ(target.top_bits(), bound - 1);
  }
}

TEST(Target, OneInGivesThatManyExpectedHashes) {
  for (const double hashes : {1.0, 1.5, 2.0, 3.0, 50000.0, 0x1p32, 1e30}) {
    EXPECT_NEAR(Target::one_in(hashes).expected_hashes() / hashes, 1, 1e-12) << hashes;
  }
  EXPECT_EQ(Target::one_in(0.25).top_bits(), UINT64_MAX);
  EXPECT_EQ(Target().expected_hashes(), 0x1p256);
}

TEST(NonceAllocator, HandsOutEveryNonceOfEveryRollOnce) {
  std::mt19937_64 random(seed);
  for (int round = 0; round < 200; ++round) {
    const NonceSpace space{
        .free_bits = static_cast<unsigned>(random() % 9), .prefix = random() << 8, .rolls = 1 + random() % 3};
    NonceAllocator allocator(space, random());
    std::set<std::pair<std::uint64_t, std::uint64_t>> seen;
    for (std::uint64_t wanted = 1; const auto range = allocator.take(wanted); wanted = 1 + random() % 100) {
      ASSERT_TRUE(range->count >= 1 && range->count <= wanted);
      ASSERT_LT(range->roll, space.rolls);
      for (std::uint64_t i = 0; i < range->count; ++i) {
        ASSERT_EQ((range->first + i) >> space.free_bits, space.prefix >> space.free_bits);
        ASSERT_TRUE(seen.emplace(range->roll, range->first + i).second);
      }
    }
    ASSERT_EQ(seen.size(), space.rolls << space.free_bits);
  }
}

TEST(NonceAllocator, GoesRoundA64BitSpaceOnce) {
  NonceAllocator allocator({.free_bits = 64}, UINT64_MAX - 2);
  EXPECT_EQ(allocator.take(10)->count, 3U);
  const auto rest = allocator.take(UINT64_MAX);
  EXPECT_EQ(rest->first, 0U);
  EXPECT_EQ(rest->count, UINT64_MAX - 2);
  EXPECT_FALSE(allocator.take(1));
}

TEST(NonceAllocator, GivesThreadsDisjointRanges) {
  NonceAllocator allocator({.free_bits = 16}, 12345);
  std::array<std::vector<std::uint64_t>, 4> taken;
  std::vector<std::thread> threads;
  threads.reserve(taken.size());
  for (auto& nonces : taken) {
    threads.emplace_back([&allocator, &nonces] {
      while (const auto range = allocator.take(1)) nonces.push_back(range->first);
    });
  }
  for (std::thread& thread : threads) thread.join();
  std::vector<int> times(1 << 16);
  for (const auto& nonces : taken) {
    for (const std::uint64_t nonce : nonces) ++times.at(nonce);
  }
  EXPECT_EQ(std::ranges::count(times, 1), 1 << 16);
}

Job job_number(std::uint64_t number) {
  Job job{.algorithm = &default_algorithm(), .input = Bytes(80), .nonce_space = {.free_bits = 64}};
  store_integer(std::span(job.input).first(8), number, ByteOrder::little);
  return job;
}

TEST(Job, PutsTheNonceIntoTheInputOfItsRoll) {
  Job job = job_number(1);
  job.rolled_input = [](std::uint64_t roll) { return Bytes(80, static_cast<std::uint8_t>(roll)); };
  const NonceField& field = job.algorithm->nonce;
  EXPECT_EQ(job.input_for(0, 77).front(), 1);
  EXPECT_EQ(job.input_for(9, 77).front(), 9);
  EXPECT_EQ(field.read(job.input_for(9, 77)), 77U);
}

TEST(JobIssuer, StartsEachMinerAtARandomNonce) {
  const auto first_nonce = [] { return JobIssuer().issue(job_number(1))->nonces->take(1)->first; };
  EXPECT_NE(first_nonce(), first_nonce());
}

TEST(JobIssuer, ResumesWorkThatComesBackUnderAnotherName) {
  JobIssuer issuer;
  const NonceRange before = issuer.issue(job_number(1))->nonces->take(100).value();
  issuer.issue(job_number(2))->nonces->take(100);
  issuer.void_all();

  Job again = job_number(1);
  again.id = "another";
  again.target = Target::one_in(5);
  again.algorithm->nonce.write(again.input, 42);
  EXPECT_EQ(issuer.issue(again)->nonces->take(1)->first, before.first + before.count);
}

TEST(JobIssuer, RemembersOnlyTheMostRecentWork) {
  JobIssuer issuer;
  const JobPtr kept = issuer.issue(job_number(0));
  const JobPtr forgotten = issuer.issue(job_number(1));
  issuer.issue(job_number(0));
  for (std::uint64_t number = 2; number <= JobIssuer::remembered; ++number) issuer.issue(job_number(number));
  EXPECT_EQ(issuer.issue(job_number(0))->nonces, kept->nonces);
  EXPECT_NE(issuer.issue(job_number(1))->nonces, forgotten->nonces);
}

TEST(JobIssuer, OnlyACleanJobOrALostConnectionVoidsEarlierJobs) {
  JobIssuer issuer;
  const JobPtr first = issuer.issue(job_number(1));
  Job addition = job_number(2);
  addition.clean = false;
  const JobPtr second = issuer.issue(addition);
  EXPECT_TRUE(issuer.is_live(*first) && issuer.is_live(*second));

  const JobPtr third = issuer.issue(job_number(3));
  EXPECT_FALSE(issuer.is_live(*first) || issuer.is_live(*second));
  EXPECT_TRUE(issuer.is_live(*third));
  issuer.void_all();
  EXPECT_FALSE(issuer.is_live(*third));
}

TEST(JobIssuer, AJobWithGraceOutlivesSoManyOthersButNotItsConnection) {
  JobIssuer issuer;
  Job job = job_number(1);
  job.grace = 2;
  const JobPtr first = issuer.issue(job);
  issuer.issue(job);
  const JobPtr third = issuer.issue(job);
  EXPECT_TRUE(issuer.is_live(*first));
  issuer.issue(job);
  EXPECT_FALSE(issuer.is_live(*first));
  EXPECT_TRUE(issuer.is_live(*third));
  issuer.void_all();
  EXPECT_FALSE(issuer.is_live(*third));
}

TEST(Job, ItsShortIdShowsThePartThatDiffers) {
  EXPECT_EQ(Job{.id = "001f"}.short_id(), "001f");
  EXPECT_EQ(Job{.id = std::string(60, '0') + "a01f"}.short_id(), "a01f");
  EXPECT_EQ(Job{.id = std::string(64, '0')}.short_id(), "0");
  EXPECT_EQ(Job{.id = "1234" + std::string(56, '0') + "abcd"}.short_id(), "1234000000...000000abcd");
}

}  // namespace
}  // namespace sluice
