#include "backend/opencl/search/plan.h"

#include <gtest/gtest.h>

#include "backend/opencl/driver/discovery.h"
#include "backend/opencl/driver/memory_budget.h"
#include "base/errors.h"
#include "support/recorded_log.h"

namespace sluice::opencl {
namespace {

class Planning : public testing::Test {
 protected:
  Plan plan(const KernelSettings& wanted, std::string_view algorithm = "lyra2v2-webchain") const {
    return make_plan(gpu, *find_algorithm(algorithm), wanted, log.log());
  }

  std::string refusal(const KernelSettings& wanted, std::string_view algorithm = "lyra2v2-webchain") const {
    try {
      plan(wanted, algorithm);
    } catch (const UsageError& error) {
      return error.what();
    }
    return "accepted";
  }

  test::RecordedLog log;
  Device gpu{.is_gpu = true,
             .compute_units = 36,
             .max_work_group = 256,
             .memory = 8ULL << 30,
             .max_buffer = 2ULL << 30,
             .local_memory = 32 << 10};
};

TEST_F(Planning, AutomaticValuesFitTheDeviceForEveryAlgorithm) {
  for (const Algorithm& algorithm : algorithms()) {
    const Plan automatic = plan({}, algorithm.name);
    EXPECT_LE(automatic.worksize * automatic.kernel->lanes, gpu.max_work_group);
    EXPECT_EQ(automatic.intensity % automatic.worksize, 0U);
    EXPECT_LT(automatic.scratch.value_or(ScratchShape{}).bytes() * automatic.intensity, gpu.memory);
    EXPECT_EQ(plan(automatic.settings(), algorithm.name).settings(), automatic.settings());
  }
  EXPECT_EQ(log.text(), "");
}

TEST_F(Planning, XelisAndErgoSuitAnEightGigabyteGpu) {
  EXPECT_EQ(plan({}, "xelishashv3").intensity, 3072U);
  gpu.compute_units = 512;  // As an Arc counts them.
  EXPECT_EQ(plan({}, "xelishashv3").intensity, 4608U);
  EXPECT_LE(find_algorithm("autolykos2")->memory_needed(1'950'000), memory_budget(gpu).most);
}

TEST_F(Planning, ABatchThatTheMemoryBoundsIsSpreadEvenlyIfThatCostsLittle) {
  EXPECT_EQ(plan({}, "cn-heavy/0").intensity, 1920U);  // An even spread would have only 1152.
  gpu.compute_units = 132;
  gpu.memory = gpu.max_buffer = 81'090ULL << 20;  // Room for 19,456.
  gpu.fast_path = FastPath::nvidia_ptx;
  EXPECT_EQ(plan({}, "cn-heavy/0").intensity, 132U * 9 * 16);
}

TEST_F(Planning, AMaliGetsItsOwnKernels) {
  gpu.architecture = Architecture::mali;
  EXPECT_EQ(plan({}).kernel->name, "cells");
  EXPECT_EQ(plan({}, "cn/0").kernel->name, "four-tables");
}

TEST_F(Planning, NontemporalLoadsAreWorthATrialOnARadeon) {
  for (const char* algorithm : {"kawpow", "etchash", "autolykos2", "fishhash", "octopus"}) {
    const Plan variant = plan({.kernel = "nontemporal"}, algorithm);
    EXPECT_NE(variant.source("x.cl").options.find("-DNONTEMPORAL=1"), std::string::npos);
    EXPECT_EQ(variant.kernel->team, plan({}, algorithm).kernel->team);
    EXPECT_TRUE(variant.kernel->suits({.is_gpu = true, .architecture = Architecture::amd}));
    EXPECT_FALSE(variant.kernel->suits({.is_gpu = true, .architecture = Architecture::nvidia}));
  }
}

TEST_F(Planning, SettingsReachTheKernelAsOptions) {
  EXPECT_EQ(plan({.worksize = 8, .strided_index = 2, .mem_chunk = 3}).source("x.cl").options,
            "-cl-std=CL1.2 -DWORKSIZE=8 -DLANES=4 -DSTRIDED_INDEX=2 -DMEM_CHUNK=8");
}

TEST_F(Planning, ChangesAreMadeAloud) {
  const Plan changed = plan({.intensity = 100, .worksize = 128, .strided_index = 2, .vectors = 2});
  EXPECT_EQ(changed.worksize, 64U);
  EXPECT_EQ(changed.intensity, 64U);
  EXPECT_TRUE(log.has("worksize 128 is lowered to 64"));
  EXPECT_TRUE(log.has("intensity 100 is reduced to 64"));
  EXPECT_TRUE(log.has("vectors has no effect on lyra2v2-webchain"));
}

TEST_F(Planning, RefusalsSayWhatWouldDo) {
  EXPECT_TRUE(refusal({.intensity = 5000}).ends_with("The largest intensity that fits is 1344"));
  EXPECT_EQ(refusal({.intensity = 1344}), "accepted");
  EXPECT_TRUE(refusal({.mem_chunk = 15}).ends_with("The range is 0 to 14"));
  EXPECT_TRUE(refusal({.kernel = "fast"}).ends_with("It has: plain, lanes, cells"));
}

TEST_F(Planning, CgminersKernelNamesAreMapped) {
  EXPECT_EQ(plan({.kernel = "poclbm"}, "sha256d").kernel->name, "plain");
  for (const char* name : {"phatk", "Diablo", "diakgcn"})
    EXPECT_EQ(plan({.kernel = name}, "sha256d").kernel->name, "unrolled");
  EXPECT_TRUE(log.has(R"(kernel "phatk" maps to sluice's kernel "unrolled")"));
  EXPECT_NE(refusal({.kernel = "scrypt"}, "sha256d").find("plain, poclbm (= plain), unrolled"),
            std::string::npos);
}

TEST_F(Planning, ThreadsShareTheMemory) {
  EXPECT_LE(2 * plan({.threads = 2}).intensity, plan({}).intensity);
}

TEST_F(Planning, ADeviceTooSmallForOneHashIsNoDevice) {
  gpu.memory = gpu.max_buffer = 4 << 20;
  EXPECT_THROW(plan({}), NoDeviceError);
}

TEST_F(Planning, AGpuSeenThroughTwoPlatformsMinesOnce) {
  const auto on = [&](std::size_t platform, const char* address) {
    Device device = gpu;
    device.identity.platform_index = platform;
    device.identity.pci_address = address;
    return device;
  };
  EXPECT_EQ(
      select_devices({on(0, "0000:03:00.0"), on(1, "0000:03:00.0"), on(1, "0000:04:00.0")}, {}, Log()).size(),
      2U);
}

}  // namespace
}  // namespace sluice::opencl
