#include <gtest/gtest.h>

#include <numeric>

#include "crypto/algorithm.h"
#include "crypto/cryptonight/final_hashes.h"
#include "crypto/cryptonight/scratchpad.h"
#include "crypto/cryptonight/variant.h"
#include "support/root_edges.h"

namespace sluice::cryptonight {
namespace {

TEST(CryptoNight, BaseOneRefusesAnInputThatItCannotRead) {
  const Algorithm& algorithm = *find_algorithm("cryptonight_v7");
  EXPECT_THROW(algorithm.make_hasher(algorithm)->hash(Bytes(42), 0), std::invalid_argument);
}

TEST(CryptoNight, FinalHashesGiveTheirPublishedAnswers) {
  Bytes counting(200);
  std::iota(counting.begin(), counting.end(), 0);
  const auto start = [](const Hash& hash) { return to_hex(hash).substr(0, 16); };
  EXPECT_EQ(start(blake256({})), "716f6e863f744b9a");
  EXPECT_EQ(start(blake256(counting)), "c4d944c2b1c00a8e");
  EXPECT_EQ(start(groestl256({})), "1a52d11d550039be");
  EXPECT_EQ(start(groestl256(counting)), "5e4874941276bacd");
  EXPECT_EQ(start(jh256({})), "46e64619c18bb0a9");
  EXPECT_EQ(start(jh256(counting)), "4ae8dbb5ad87640f");
  EXPECT_EQ(start(skein512_256({})), "39ccc4554a8b3185");
  EXPECT_EQ(start(skein512_256(counting)), "4469617682c76662");
}

TEST(CryptoNight, TheRootIsExactAtItsEdges) {
  for (const auto& [n, root] : test::root_edges()) ASSERT_EQ(integer_root(n), root) << n;
}

TEST(CryptoNight, RandomMathIsRightForAHundredThousandHeights) {
  Bytes all;
  for (std::uint64_t height = 0; height < 100000; ++height) {
    for (const Instruction& it : random_math(height)) {
      const std::size_t start = all.size();
      all.resize(start + 7);
      const std::uint64_t code = static_cast<unsigned>(it.operation) | it.target << 8 | it.source << 16;
      store_integer({all.data() + start, 7}, code | std::uint64_t{it.constant} << 24, ByteOrder::little);
    }
  }
  EXPECT_EQ(to_hex(blake256(all)), "96821d5a2d7b791879358aed2731f9338cabbb5d843aa85df6871156ce317101");
}

}  // namespace
}  // namespace sluice::cryptonight
