#include <cstdint>
#include <memory>
#include <string>
#include "backend/rig.h"
#include "support/vectors.h"

namespace sluice {
namespace {

class Sha256dOnDevice : public test::OnDevice, public testing::WithParamInterface<KernelSettings> {
 protected:
  std::unique_ptr<opencl::Searcher> open_case() { return open(algorithm, GetParam()); }

  const Algorithm& algorithm = *find_algorithm("sha256d");
};

TEST_P(Sha256dOnDevice, FindsTheNoncesOfRealBlocks) {
  const auto searcher = open_case();
  for (const test::Vector& block : test::load_vectors("sha256d")) {
    EXPECT_EQ(to_hex(digest(*searcher, block.input).hash), block.hash) << block.source;
    Bytes input = block.input;
    algorithm.nonce.write(input, algorithm.nonce.read(input) - 12345);
    const auto result = searcher->run({.input = input, .count = 20000, .target = 0xffff0000}, stop);
    ASSERT_EQ(result.found.size(), 1U) << block.source;
    EXPECT_EQ(result.found[0].index, 12345U);
    EXPECT_EQ(to_hex(result.found[0].digest.hash), block.hash);
  }
}

TEST_P(Sha256dOnDevice, TriesEachNonceOnceUpToTheLast) {
  const auto searcher = open_case();
  Bytes input(80, 0x5a);
  std::multiset<std::uint64_t> tried;
  constexpr std::uint64_t first = 0x100000000 - 1001;
  NonceAllocator nonces({.free_bits = 32}, first);
  // Batches that end within a vector and within a work-group.
  for (std::uint64_t size = 1; tried.size() < 1001; size += 25) {
    const NonceRange range = nonces.take(size).value();
    algorithm.nonce.write(input, range.first);
    const auto result = searcher->run(
        {.input = input, .count = static_cast<std::uint32_t>(range.count), .target = UINT64_MAX}, stop);
    ASSERT_EQ(result.found.size(), range.count);
    for (const opencl::Found& found : result.found) {
      algorithm.nonce.write(input, range.first + found.index);
      ASSERT_EQ(found.digest.hash, sha256(sha256(input)));
      tried.insert(range.first + found.index);
    }
  }
  for (std::uint64_t nonce = first; nonce <= UINT32_MAX; ++nonce) ASSERT_EQ(tried.count(nonce), 1U) << nonce;
}

TEST_P(Sha256dOnDevice, CountsWhatAnEasyTargetFindsBeyondTheBuffer) {
  const Target target = Target::one_in(10);
  Bytes input(80, 0xa5);
  std::size_t expected = 0;
  for (std::uint32_t nonce = 5000; nonce-- > 0;) {
    algorithm.nonce.write(input, nonce);
    expected += target.met_by(sha256(sha256(input)), ByteOrder::little) ? 1 : 0;
  }
  const auto result = open_case()->run({.input = input, .count = 5000, .target = target.top_bits()}, stop);
  EXPECT_EQ(result.found.size(), opencl::Results::max_found);
  EXPECT_EQ(result.found.size() + result.overflow, expected);
}

INSTANTIATE_TEST_SUITE_P(EveryWidth, Sha256dOnDevice,
                         testing::Values(KernelSettings{.worksize = 7, .vectors = 1, .kernel = "plain"},
                                         KernelSettings{.worksize = 64, .vectors = 4, .kernel = "plain"},
                                         KernelSettings{.worksize = 7, .vectors = 2, .kernel = "unrolled"},
                                         KernelSettings{.worksize = 64, .vectors = 4, .kernel = "unrolled"}));

}  // namespace

}  // namespace sluice
