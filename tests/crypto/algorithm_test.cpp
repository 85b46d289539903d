#include "crypto/algorithm.h"

#include <gtest/gtest.h>

#include <set>

#include "crypto/dataset/light_cache.h"
#include "platform/folders.h"
#include "support/vectors.h"

namespace sluice {
namespace {

// Every row of the table: a new one needs only its vectors.
class EachAlgorithm : public testing::TestWithParam<std::string_view> {};

TEST_P(EachAlgorithm, GivesItsKnownAnswersFromOneHasher) {
  const Algorithm& algorithm = *find_algorithm(GetParam());
  const auto hasher = algorithm.make_hasher(algorithm);
  // Relatives have their first light caches in common.
  hasher->share_caches(std::make_shared<ethash::LightCaches>(cache_folder().value() / "light"));
  const KnownAnswer& known = algorithm.known_answer;
  for (int use = 0; use < 2; ++use)
    EXPECT_EQ(to_hex(hasher->hash(from_hex(known.input).value(), known.height).hash), known.hash);

  const std::vector<test::Vector> vectors = test::vectors_of(algorithm);
  ASSERT_GE(vectors.size(), 3U);
  for (const test::Vector& vector : test::thinned_under_sanitizers(vectors, 30)) {
    if (vector.is_slow && !test::runs_long()) continue;
    const Digest digest = hasher->hash(vector.input, vector.height);
    EXPECT_EQ(to_hex(digest.hash), vector.hash) << vector.source;
    EXPECT_EQ(digest.mix, digest.mix ? vector.mix : std::nullopt) << vector.source;
  }
}

std::vector<std::string_view> names_of_algorithms() {
  std::vector<std::string_view> names;
  for (const Algorithm& algorithm : algorithms()) names.push_back(algorithm.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(OnTheCpu, EachAlgorithm, testing::ValuesIn(names_of_algorithms()),
                         [](const auto& row) { return test::identifier_of(row.param); });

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
