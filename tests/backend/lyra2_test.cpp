#include <map>

#include "backend/rig.h"
#include "support/vectors.h"

namespace sluice {
namespace {

class Lyra2OnDevice : public test::OnDevice {
 protected:
  void check_every_vector(const KernelSettings& settings) {
    std::map<const Algorithm*, std::unique_ptr<opencl::Searcher>> searchers;
    const auto vectors = test::load_vectors("lyra2");
    ASSERT_FALSE(vectors.empty());
    for (const test::Vector& vector : vectors) {
      auto& searcher = searchers[vector.algorithm];
      if (!searcher) searcher = open(*vector.algorithm, settings);
      EXPECT_EQ(to_hex(digest(*searcher, vector.input).hash), vector.hash) << vector.source;
    }
  }
};

TEST_F(Lyra2OnDevice, ThePlainKernelGivesEveryVector) {
  check_every_vector({.intensity = 1, .worksize = 1, .kernel = "plain"});
}

TEST_F(Lyra2OnDevice, TheLanesKernelGivesEveryVector) {
  check_every_vector({.intensity = 1, .worksize = 1, .kernel = "lanes"});
}

TEST_F(Lyra2OnDevice, EveryHashOfABatchIsRightInEveryLayoutAndAcrossBuffers) {
  const Algorithm& algorithm = default_algorithm();
  const auto hasher = algorithm.make_hasher(algorithm);
  device.max_buffer = 4 * 6 << 20;
  // The nonce straddles two blocks, and its count carries into the fifth byte.
  Bytes input(133, 0x5a);
  constexpr std::uint64_t first = 0xfffffffd;
  for (const std::uint32_t layout : {0, 1, 2}) {
    const auto searcher = open(
        algorithm,
        {.intensity = 6, .worksize = 2, .strided_index = layout, .kernel = layout == 0 ? "plain" : "lanes"},
        Seconds{0.005});
    algorithm.nonce.write(input, first);
    const auto result = searcher->run({.input = input, .count = 5, .target = UINT64_MAX}, stop);
    ASSERT_EQ(result.found.size(), 5U);
    for (const opencl::Found& found : result.found) {
      algorithm.nonce.write(input, first + found.index);
      EXPECT_EQ(found.digest, hasher->hash(input, 0)) << "layout " << layout << ", hash " << found.index;
    }
  }
}

}  // namespace
}  // namespace sluice
