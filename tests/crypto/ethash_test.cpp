#include <gtest/gtest.h>
#include "base/stop.h"
#include "crypto/ethash/algorithms.h"
#include "crypto/ethash/kawpow_program.h"
#include "support/vectors.h"

namespace sluice::ethash {
namespace {

TEST(Ethash, GivesEveryKnownAnswer) {
  const auto vectors = test::load_vectors("ethash");
  ASSERT_EQ(vectors.size(), 45U);
  for (const test::Vector& vector : test::thinned_under_sanitizers(vectors, 28)) {
    const Digest digest = vector.algorithm->make_hasher(*vector.algorithm)->hash(vector.input, vector.height);
    EXPECT_EQ(digest, (Digest{*hash_from_hex(vector.hash), vector.mix}))
        << vector.algorithm->name << vector.height;
  }
}

TEST(Ethash, EpochsHaveTheirPublishedSizesAndSeeds) {
  EXPECT_EQ(epoch_at(Chain::ravencoin, 4'600'000).dataset_bytes(), 6'215'952'256U);
  EXPECT_EQ(epoch_at(Chain::ethereum_classic, 26'000'000).dataset_bytes(), 4'706'007'424U);
  EXPECT_EQ(epoch_at(Chain::ethereum_classic, 11'699'999).next_height, 11'700'000U);
  EXPECT_EQ(to_hex(seed_after(390)), "e79f0f63030bf691445c2b9d0266b24a9619e355194067f2ad2c73a8e0a26c65");
  EXPECT_EQ(etchash_height_of(seed_after(390)), 11'700'000U);
  EXPECT_EQ(etchash_height_of(seed_after(391)), std::nullopt);
}

TEST(Ethash, ACacheIsMadeOnceAndAWaitForItCanBeLeft) {
  LightCaches caches;
  const Epoch small = epoch_at(Chain::ravencoin, 0, 10);
  EXPECT_EQ(caches.get(small), caches.get(small));
  EXPECT_THROW(caches.get(epoch_at(Chain::ravencoin, 4'600'000), [] { throw Interrupted(); }), Interrupted);
}

}  // namespace

}  // namespace sluice::ethash
