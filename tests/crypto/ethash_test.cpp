#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "base/stop.h"
#include "crypto/dataset/light_cache.h"
#include "crypto/ethash/algorithms.h"
#include "platform/folders.h"
#include "support/temporary_folder.h"

namespace sluice::ethash {
namespace {

const EpochRule& epochs_of(std::string_view name) {
  return parameters_of(*find_algorithm(name)).epochs;
}

TEST(Ethash, EpochsHaveTheirPublishedSizesAndSeeds) {
  struct Row {
    std::string_view name;
    std::uint32_t seed_steps, cache_nodes;
    std::uint64_t bytes;
  };
  for (const Row& row : {Row{"ethash", 858, 2'019'317, 8'271'167'104},
                         {"progpowz", 133, 534'511, 2'189'426'048},
                         {"firopow", 650, 1'593'341, 7'063'207'808},
                         {"evrprogpow", 181, 632'813, 4'739'562'368},
                         {"meowpow", 297, 2'695'151, 11'039'403'904},
                         {"meraki", 45, 354'301, 1'451'229'056}}) {
    const Algorithm& algorithm = *find_algorithm(row.name);
    const Epoch epoch = epochs_of(row.name).at(algorithm.bench_height);
    EXPECT_EQ(epoch.seed, seed_after(row.seed_steps)) << row.name;
    EXPECT_EQ(epoch.dag_bytes(), row.bytes) << row.name;
    EXPECT_EQ(algorithm.memory_needed(algorithm.bench_height), row.bytes + 64ULL * row.cache_nodes)
        << row.name;
  }
  EXPECT_EQ(epochs_of("kawpow").at(4'600'000).dag_bytes(), 6'215'952'256U);
  EXPECT_EQ(epochs_of("etchash").at(26'000'000).dag_bytes(), 4'706'007'424U);
  EXPECT_EQ(to_hex(seed_after(390)), "e79f0f63030bf691445c2b9d0266b24a9619e355194067f2ad2c73a8e0a26c65");
}

TEST(Ethash, ForksChangeTheEpochsAtTheirHeights) {
  EXPECT_EQ(epochs_of("etchash").end_of(11'699'999), 11'700'000U);
  EXPECT_EQ(epochs_of("etchash").end_of(11'700'000), 11'760'000U);
  EXPECT_EQ(epochs_of("etchash").height_of(seed_after(390)), 11'700'000U);
  EXPECT_EQ(epochs_of("etchash").height_of(seed_after(391)), std::nullopt);
  EXPECT_EQ(epochs_of("ethash").height_of(seed_after(391)), 11'730'000U);
  EXPECT_EQ(epochs_of("ethash").height_of(Hash{1}), std::nullopt);

  EXPECT_EQ(epochs_of("firopow").at(1'205'099).seed, seed_after(926));
  EXPECT_EQ(epochs_of("firopow").at(1'205'100), epochs_of("firopow").at(650ULL * 1300));
  EXPECT_GT(epochs_of("firopow").end_of(1'205'100), epochs_of("firopow").max_height());

  EXPECT_EQ(epochs_of("meowpow").at(824'999), epochs_of("kawpow").at(824'999));
  EXPECT_EQ(epochs_of("meowpow").at(825'000).dag_nodes, epochs_of("kawpow").at(3'300'000).dag_nodes);
}

TEST(Ethash, AProgramEndsWithItsPeriodOrItsEpoch) {
  const Parameters& meraki = parameters_of(*find_algorithm("meraki"));
  EXPECT_EQ(meraki.end_of_program(27'497), 27'498U);
  EXPECT_EQ(meraki.end_of_program(27'498), 27'500U);
  EXPECT_EQ(meraki.end_of_program(27'500), 27'501U);
}

TEST(LightCaches, OneIsMadeOnceAndOrderingItDoesNotWait) {
  LightCaches caches;
  const Epoch small = epochs_of("kawpow-mini").at(0);
  EXPECT_EQ(caches.order(small), caches.order(small));
  EXPECT_FALSE(caches.order(epochs_of("kawpow").at(4'600'000))->has_ended());
}

TEST(LightCaches, FilesAreCheckedBeforeUseAndFewAreKept) {
  namespace fs = std::filesystem;
  const test::TemporaryFolder temporary;
  const fs::path folder = temporary / "light";
  const auto nodes_at = [&](std::uint64_t height) {
    const auto cache = LightCaches(folder).order(epochs_of("kawpow-mini").at(height));
    return std::vector(cache->wait().nodes().begin(), cache->wait().nodes().end());
  };
  const std::vector<Node> right = nodes_at(0);
  const fs::path file = list_folder(folder).at(0);
  const std::atomic<bool> may_not_compute{true};
  const auto load = [&] { return LightCache(epochs_of("kawpow-mini").at(0), folder, may_not_compute); };
  EXPECT_EQ(load().nodes().back(), right.back());

  std::fstream(file, std::ios::in | std::ios::out | std::ios::binary).seekp(1000) << "damage";
  EXPECT_THROW(load(), Interrupted);
  EXPECT_EQ(nodes_at(0), right);
  fs::resize_file(file, 100);
  EXPECT_THROW(load(), Interrupted);
  EXPECT_EQ(nodes_at(0), right);
  EXPECT_NO_THROW(load());

  std::ofstream(folder / "holiday.jpg") << "the user's own";
  for (std::uint64_t epoch = 1; epoch < 10; ++epoch) nodes_at(7500 * epoch);
  EXPECT_TRUE(fs::remove(folder / "holiday.jpg"));
  EXPECT_EQ(list_folder(folder).size(), LightCache::files_kept);
}

}  // namespace
}  // namespace sluice::ethash
