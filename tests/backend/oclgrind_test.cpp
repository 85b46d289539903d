// Oclgrind interprets kernels, and reports stray or misaligned accesses and races. A whole hash would take it
// minutes, so each stage makes only its first and its last steps.
#include <cstdlib>

#include "backend/rig.h"
#include "crypto/ethash/algorithms.h"
#include "platform/drivers.h"
#include "support/environment.h"

namespace sluice::opencl {
namespace {

class Oclgrind : public test::OnDevice {
 protected:
  void SetUp() override {
    constexpr const char* library = "/usr/lib/oclgrind/liboclgrind-rt.so";
    if (!icd_folder() || !std::filesystem::exists(library)) GTEST_SKIP() << "Oclgrind is not installed";
    test::set_variable("OCLGRIND_DATA_RACES", "1");
    test::set_variable("OCLGRIND_CHECK_API", "1");
    test::set_variable("OCLGRIND_NUM_THREADS", "1");  // TSan cannot see how its threads wait for each other.
    // It lacks some of the intrinsics that its own optimizer and inliner make.
    test::set_variable("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -Dalways_inline=noinline");
    device = find_devices({.loader = library}).front();
  }

  // What Oclgrind has to say.
  std::string sample(const Algorithm& algorithm, const KernelSettings& wanted,
                     const std::vector<std::size_t>& sizes) {
    testing::internal::CaptureStderr();
    const Plan plan = make_plan(device, algorithm, wanted, Log());
    GpuContext gpu(device, cache, CacheUse::bypass, Log());
    Results results(gpu, false);
    const auto pipeline = family_of(algorithm).create({gpu, algorithm, plan, results.buffer()});
    DagCache dag_cache;
    DagLease dag(gpu, dag_cache, algorithm, plan.launch_time,
                 [&](std::uint64_t at) { return family_of(algorithm).dag(algorithm, plan, at); });
    while (!pipeline->move_to(height) || (family_of(algorithm).dag && !dag.move_to(height))) {
      dag_cache.advance();
      stop.sleep(Seconds{0.001});
    }
    for (const std::size_t size : sizes) {
      const Batch batch{.input = Bytes(size, 0xa5),
                        .height = height,
                        .count = 3,
                        .target = UINT64_MAX,
                        .dag = dag.current()};
      results.clear();
      const std::vector<Stage> stages = pipeline->stages();
      for (std::size_t stage = 0; stage < stages.size(); ++stage) {
        const std::uint32_t steps = stages[stage].steps;
        pipeline->launch(batch, {stage, 0, std::min(steps, 2U)});
        if (steps > 2) pipeline->launch(batch, {stage, steps - 1, steps});
      }
      EXPECT_TRUE(gpu.is_done(results.fetch()));
      EXPECT_EQ(results.take().found.size(), batch.count);
    }
    return testing::internal::GetCapturedStderr();
  }

  std::uint64_t height = 0;
};

TEST_F(Oclgrind, NoticesAPlantedFault) {
  testing::internal::CaptureStderr();
  run_kernel({.file = "generated.cl", .generated = "kernel void test(global int* data) { data[1] = 0; }"}, 1,
             1, std::vector<int>(1), [](auto&&...) { return 0; });
  EXPECT_NE(testing::internal::GetCapturedStderr().find("Invalid write"), std::string::npos);
}

TEST_F(Oclgrind, Lyra2IsClean) {
  for (const char* kernel : {"plain", "lanes", "cells"}) {
    for (const std::uint32_t layout : {0, 1, 2}) {
      const KernelSettings wanted{.intensity = 4, .worksize = 2, .strided_index = layout, .kernel = kernel};
      EXPECT_EQ(sample(default_algorithm(), wanted, {76, 77, 83}), "") << kernel << ", layout " << layout;
    }
  }
}

TEST_F(Oclgrind, CryptoNightIsClean) {
  std::uint32_t layout = 0;
  for (const auto& [name, kernel] : {std::pair{"cn/upx2", "plain"},
                                     {"cn/upx2", "lanes"},
                                     {"cn/r", "lanes"},
                                     {"cn/ccx", "tables"},
                                     {"cn-heavy/tube", "tables"},
                                     {"cn/gpu", "lanes"},
                                     {"cn/upx2", "four-tables"},
                                     {"cn/r", "four-tables"},
                                     {"cn-heavy/tube", "four-tables"}}) {
    const KernelSettings wanted{
        .intensity = 4, .worksize = 2, .strided_index = layout++ % 3, .kernel = kernel};
    EXPECT_EQ(sample(*find_algorithm(name), wanted, {layout % 2 == 0 ? 77U : 407U}), "")
        << name << ' ' << kernel;
  }
}

TEST_F(Oclgrind, XelisIsClean) {
  const KernelSettings wanted{.intensity = 3, .worksize = 1, .strided_index = 1, .kernel = "ahead"};
  EXPECT_EQ(sample(*find_algorithm("xelishashv3"), wanted, {112}), "");
}

TEST_F(Oclgrind, Sha256dIsClean) {
  for (const char* kernel : {"plain", "unrolled"}) {
    for (const std::uint32_t vectors : {1, 2, 4}) {
      EXPECT_EQ(
          sample(*find_algorithm("sha256d"), {.worksize = 2, .vectors = vectors, .kernel = kernel}, {80}),
          "");
    }
  }
}

TEST_F(Oclgrind, KawPowAndEtchashAreClean) {
  height = 75'000;
  for (const char* name : {"kawpow", "etchash"}) {
    Algorithm smallest = *find_algorithm(name);
    auto& parameters = std::any_cast<ethash::Parameters&>(smallest.parameters);
    parameters.epochs.shrink = 16;
    parameters.epochs.parents = 16;
    if (parameters.progpow) parameters.progpow->rounds = 4;
    EXPECT_EQ(sample(smallest, {.worksize = 1, .kernel = "lanes"}, {40}), "") << name;
  }
}

}  // namespace
}  // namespace sluice::opencl
