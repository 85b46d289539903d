// Too long without a GPU. Run: test_backend --gtest_also_run_disabled_tests --gtest_filter='*Sweep*'
#include <atomic>
#include <cstdio>
#include <future>
#include <map>
#include <vector>
#include "backend/rig.h"
#include "support/vectors.h"

namespace sluice {
namespace {

using Sweep = test::OnDevice;

// All algorithms at once, since one hash leaves most of a GPU idle.
TEST_F(Sweep, DISABLED_EveryKnownAnswer) {
  std::map<const Algorithm*, std::vector<test::Vector>> groups;
  for (const char* family : {"lyra2", "cryptonight", "sha256d", "ethash"}) {
    for (const test::Vector& vector : test::load_vectors(family)) groups[vector.algorithm].push_back(vector);
  }
  std::atomic<int> right = 0;
  const auto check = [&](const Algorithm* algorithm) {
    const auto searcher = open(*algorithm, {.intensity = 256});
    for (const test::Vector& vector : groups.at(algorithm)) {
      const bool is_right =
          digest(*searcher, vector.input, vector.height) == Digest{*hash_from_hex(vector.hash), vector.mix};
      EXPECT_TRUE(is_right) << algorithm->name << ": " << vector.source;
      right += is_right ? 1 : 0;
    }
  };
  std::vector<std::future<void>> threads;
  for (const auto& [algorithm, vectors] : groups) {
    if (!algorithm->has_dataset) threads.push_back(std::async(std::launch::async, check, algorithm));
  }
  for (const auto& [algorithm, vectors] : groups) {
    if (algorithm->has_dataset) check(algorithm);
  }
  for (auto& thread : threads) thread.get();
  std::printf("%d known answers are right on %s\n", right.load(), device.name.c_str());
}

}  // namespace

}  // namespace sluice
