#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include "backend/rig.h"
#include "base/errors.h"
#include "crypto/ethash/algorithms.h"

namespace sluice {
namespace {

class DatasetOnDevice : public test::OnDevice {
 protected:
  void check_batch(opencl::Searcher& searcher, std::uint64_t height) {
    const Algorithm& algorithm = searcher.algorithm();
    const auto hasher = algorithm.make_hasher(algorithm);
    Bytes input(40, 0x5a);
    constexpr std::uint64_t first = 0x07c30000fffffff0;  // It carries into the upper word.
    algorithm.nonce.write(input, first);
    const auto result =
        searcher.run({.input = input, .height = height, .count = 37, .target = UINT64_MAX}, stop);
    ASSERT_EQ(result.found.size(), 37U);
    for (const opencl::Found& found : result.found) {
      algorithm.nonce.write(input, first + found.index);
      ASSERT_EQ(found.digest, hasher->hash(input, height)) << algorithm.name << " at " << height;
    }
  }

  std::size_t builds() const {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = log.text().find("dataset is ready", at + 1)) != std::string::npos;)
      ++count;
    return count;
  }

  const Algorithm& kawpow = *find_algorithm("kawpow-mini");
  const Algorithm& etchash = *find_algorithm("etchash-mini");
};

TEST_F(DatasetOnDevice, BothKernelsFollowPeriodsAndEpochsAcrossBuffers) {
  device.max_buffer = 300 << 10;
  for (const char* kernel : {"plain", "lanes"}) {
    const auto searcher = open(kawpow, {.worksize = 32, .kernel = kernel});
    for (const std::uint64_t height : {92, 93, 7500}) check_batch(*searcher, height);
    check_batch(*open(etchash, {.worksize = 16, .kernel = kernel}), 11'700'000);
  }
  EXPECT_TRUE(log.has("in 4 buffers"));
  EXPECT_TRUE(log.has("in 11 buffers"));
}

TEST_F(DatasetOnDevice, ThreadsShareIt) {
  const auto first = open(etchash), second = open(etchash);
  check_batch(*second, 1);
  EXPECT_EQ(builds(), 1U);
}

TEST_F(DatasetOnDevice, ACardThatIsTooSmallIsToldSoBeforeAnythingIsMade) {
  device.memory = 4ULL << 30;
  try {
    opencl::open_searcher({device, *find_algorithm("kawpow"), {}, cache, log.log(), stop, 4'600'000});
    FAIL();
  } catch (const NoDeviceError& error) {
    EXPECT_TRUE(std::string(error.what())
                    .starts_with("kawpow needs 5.88 GiB of memory at this height, and GPU 0 has 4 GiB"))
        << error.what();
  }
}

TEST_F(DatasetOnDevice, AStopOrAJobOfAnotherEpochInterruptsABuild) {
  JobPtr newest;
  const auto open_while = [&](const std::function<void()>& on_progress) {
    opencl::open_searcher(
        {.device = device,
         .algorithm = etchash,
         .cache = cache,
         .log = log.log(),
         .stop = stop,
         .build_control = {.newest_job = [&] { return newest; }, .on_progress = on_progress}});
  };
  EXPECT_THROW(
      open_while([&] { newest = std::make_shared<Job>(Job{.algorithm = &etchash, .height = 30'000}); }),
      Interrupted);
  newest = nullptr;
  EXPECT_THROW(open_while([&] { stop.request(); }), Interrupted);
  EXPECT_EQ(builds(), 0U);
}

}  // namespace

}  // namespace sluice
