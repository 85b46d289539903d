#include <gtest/gtest.h>

#include "crypto/blake2b.h"
#include "crypto/blake3.h"

namespace sluice {
namespace {

// The answers are those of Python's hashlib.
TEST(Blake2b, GivesKnownAnswersAroundTheEndOfABlock) {
  Bytes counting(129);
  for (std::size_t i = 0; i < counting.size(); ++i) counting[i] = static_cast<std::uint8_t>(i);
  const auto of_first = [&](std::size_t count) {
    return to_hex(blake2b::hash(ByteView(counting).first(count)));
  };
  EXPECT_EQ(of_first(0), "0e5751c026e543b2e8ab2eb06099daa1d1e5df47778f7787faab45cdf12fe3a8");
  EXPECT_EQ(of_first(128), "c3582f71ebb2be66fa5dd750f80baae97554f3b015663c8be377cfcb2488c1d1");
  EXPECT_EQ(of_first(129), "f7f3c46ba2564ff4c4c162da1f5b605f9f1c4aa6a20652a9f9a337c1a2f5b9c9");
}

// XelisHash's known answers cover the tree.
TEST(Blake3, GivesKnownAnswers) {
  EXPECT_EQ(to_hex(blake3::long_hash({})),
            "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262"
            "e00f03e7b69af26b7faaf09fcd333050338ddfe085b8cc869ca98b206c08243a");
  EXPECT_EQ(to_hex(blake3::hash(Bytes(112))),
            "09da4dc6a3e1b9e7714e6d8c1b1fa803e1a25c86215539ebfa3fad46d2e06cd4");
}

}  // namespace
}  // namespace sluice
