#include <memory>

#include "backend/rig.h"

namespace sluice::opencl {
namespace {

using AutolykosOnDevice = test::OnDevice;

// With the settings of a case of the conformance test, whose programs it shares.
TEST_F(AutolykosOnDevice, TheSearchBuildsTheNextHeightsDagAsItGoes) {
  device.max_buffer = 128 << 10;
  const Algorithm& algorithm = *find_algorithm("autolykos2-mini");
  constexpr std::uint64_t height = 1'400'000;
  const auto searcher = open(algorithm, {.worksize = 32, .kernel = "lanes"});
  Bytes input(algorithm.min_input);
  const Batch batch{.input = input, .height = height, .count = 1001, .job = std::make_shared<Job>()};
  const auto deadline = after(Seconds{300});
  do {
    ASSERT_EQ(searcher->run(batch, stop).probe.value().digest, searcher->hash_on_cpu(input, height));
    ASSERT_LT(Clock::now(), deadline);
  } while (searcher->is_working_ahead());
  EXPECT_EQ(dags->builds(), 3U);  // With that of the self-test.

  // Between them, these hashes read more than half of the rows.
  const BatchResult result =
      searcher->run({.input = input, .height = height + 1, .count = 255, .target = UINT64_MAX}, stop);
  ASSERT_EQ(result.found.size(), 255U);
  for (const Found& found : result.found) {
    algorithm.nonce.write(input, found.index);
    ASSERT_EQ(found.digest, searcher->hash_on_cpu(input, height + 1));
  }
  EXPECT_EQ(dags->builds(), 3U);
}

}  // namespace
}  // namespace sluice::opencl
