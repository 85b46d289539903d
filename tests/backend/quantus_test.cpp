#include "crypto/quantus/quantus.h"

#include <set>

#include "backend/rig.h"

namespace sluice {
namespace {

using QuantusSieve = test::OnDevice;

TEST_F(QuantusSieve, FindsWhatTheCpuFindsAcrossTheEndsOfLines) {
  const Algorithm& algorithm = *find_algorithm("quantus");
  const auto hasher = algorithm.make_hasher(algorithm);
  constexpr std::uint32_t count = 700;
  constexpr std::uint64_t target = UINT64_MAX / 8;
  // Word 0 falls below zero after 101 nonces, and word 1 passes 2^32 after 334.
  Bytes input(96, 0x5a);
  store_integer(std::span(input).subspan(64, 4), 400, ByteOrder::little);
  store_integer(std::span(input).subspan(68, 4), UINT32_MAX - 17 * 333, ByteOrder::little);
  ASSERT_EQ(quantus::line_length(quantus::last_block_of(input)), 101U);

  const opencl::BatchResult result =
      open(algorithm, {.kernel = "sieve"})->run({.input = input, .count = count, .target = target}, stop);
  std::multiset<std::pair<std::uint32_t, std::string>> found, expected;
  for (const opencl::Found& it : result.found) found.emplace(it.index, algorithm.text_of(it.digest));
  for (std::uint32_t index = 0; index < count; ++index) {
    const Digest digest = hasher->hash(input, 0);
    if (Target::from_number(digest.hash, algorithm.hash_order).top_bits() <= target)
      expected.emplace(index, algorithm.text_of(digest));
    algorithm.nonce.write(input, algorithm.nonce.read(input) + 1);
  }
  EXPECT_GT(expected.size(), count / 16);
  EXPECT_EQ(found, expected);
}

}  // namespace
}  // namespace sluice
