#include "crypto/algorithm.h"

#include <gtest/gtest.h>

#include <set>

#include "support/vectors.h"

namespace sluice {
namespace {

TEST(Lyra2, GivesEveryKnownAnswer) {
  const auto vectors = test::load_vectors("lyra2");
  ASSERT_GT(vectors.size(), 20U);
  for (const test::Vector& vector : vectors) {
    const auto hasher = vector.algorithm->make_hasher(*vector.algorithm);
    EXPECT_EQ(to_hex(hasher->hash(vector.input, 0).hash), vector.hash) << vector.source;
  }
}

TEST(Sha256d, GivesTheHashesOfRealBlocks) {
  const auto blocks = test::load_vectors("sha256d");
  ASSERT_EQ(blocks.size(), 6U);
  for (const test::Vector& block : blocks) {
    EXPECT_EQ(to_hex(block.algorithm->make_hasher(*block.algorithm)->hash(block.input, 0).hash), block.hash);
  }
}

TEST(Algorithms, GiveTheirBuiltInAnswerTwiceFromOneHasher) {
  for (const Algorithm& algorithm : algorithms()) {
    const auto hasher = algorithm.make_hasher(algorithm);
    const KnownAnswer& known = algorithm.known_answer;
    for (int use = 0; use < 2; ++use) {
      EXPECT_EQ(to_hex(hasher->hash(from_hex(known.input).value(), known.height).hash), known.hash)
          << algorithm.name;
    }
  }
}

TEST(Algorithms, ShareNoName) {
  std::set<std::string_view> names;
  for (const Algorithm& algorithm : algorithms()) {
    EXPECT_TRUE(names.insert(algorithm.name).second) << algorithm.name;
    for (const std::string_view alias : algorithm.aliases) EXPECT_TRUE(names.insert(alias).second) << alias;
  }
}

TEST(Algorithms, AreFoundByAliasInAnyCase) {
  EXPECT_EQ(find_algorithm("Lyra2V2-WEB/1")->name, "lyra2v2-webchain");
  EXPECT_EQ(find_algorithm("lyra2-web")->name, "lyra2-webchain");
  EXPECT_EQ(find_algorithm("lyra2rev2"), nullptr);
  EXPECT_EQ(default_algorithm().name, "lyra2v2-webchain");
}

}  // namespace
}  // namespace sluice
