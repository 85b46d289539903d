#include "backend/opencl/driver/discovery.h"

#include <gtest/gtest.h>

#include "backend/opencl/driver/loader.h"
#include "backend/opencl/driver/memory_budget.h"
#include "base/errors.h"
#include "hardware/machine.h"

namespace sluice::test {
namespace {

using opencl::Device;
using Discovery = Machine;

Device seen_through(const std::string& platform, std::optional<std::string> pci,
                    opencl::FastPath fast_path = {}) {
  return {.identity = {.pci_address = std::move(pci), .platform_index = platform.size()},
          .platform_name = platform,
          .is_gpu = true,
          .fast_path = fast_path};
}

TEST_F(Discovery, OfOneGpusDriversTheFastOneMinesInWhateverOrderTheyCome) {
  std::vector<Device> all{seen_through("rusticl", address), seen_through("OpenCLOn12", std::nullopt),
                          seen_through("ROCm", address, opencl::FastPath::amd_gcn)};
  for (std::size_t turn = 0; turn < all.size(); ++turn) {
    std::ranges::rotate(all, all.begin() + 1);
    const std::vector<Device> chosen = opencl::select_devices(opencl::in_order(all), {}, log.log());
    ASSERT_EQ(chosen.size(), 1U);
    EXPECT_EQ(chosen[0].platform_name, "ROCm");
  }
}

TEST_F(Discovery, AGpuThatHasFallenOffTheBusDoesNotStopTheOthers) {
  const std::vector<Device> all{seen_through("ROCm", address)};
  const DeviceRef gone = std::string("0000:09:00.0");
  const DeviceSettings settings{.selected = {std::size_t{0}, std::size_t{1}}, .entries = {{.device = gone}}};
  EXPECT_EQ(opencl::select_devices(all, settings, log.log()).size(), 1U);
  EXPECT_TRUE(log.has("there is no device 1") && log.has("0000:09:00.0, which this machine lacks"));
  EXPECT_THROW(opencl::select_devices(all, {.selected = {gone}}, log.log()), NoDeviceError);
}

TEST_F(Discovery, SrbMinersNumbersCountAmdFirstAndAreRefusedWhereIntelMakesThemUnsure) {
  std::vector<Device> all;
  const auto add = [&](const std::string& platform, const std::string& pci) {
    all.push_back(seen_through(platform, pci));
    all.back().identity.platform_names = platform;
  };
  const auto address_of = [&](std::size_t number) {
    return opencl::select_devices(opencl::in_order(all), {.selected = {AmdFirstPlace{number}}}, log.log())
        .at(0)
        .identity.pci_address;
  };
  add("NVIDIA", "0000:01:00.0");
  add("AMD", "0000:02:00.0");
  EXPECT_EQ(address_of(0), "0000:02:00.0");
  EXPECT_EQ(address_of(1), "0000:01:00.0");
  add("Intel", "0000:00:02.0");
  EXPECT_EQ(address_of(0), "0000:02:00.0");
  EXPECT_THROW(address_of(1), UsageError);
}

TEST_F(Discovery, TheHostBoundsOnlyTheMemoryThatComesOutOfIt) {
  constexpr std::uint64_t gibibyte = 1 << 30;
  put("proc", {{"meminfo", "MemAvailable: 3145728 kB\n"}});
  Device apu{.memory = 12 * gibibyte, .shares_host_memory = true};
  EXPECT_EQ(opencl::memory_budget(apu).comfortable, gibibyte);
  apu.memory_set_aside = 12 * gibibyte;
  EXPECT_GT(opencl::memory_budget(apu).comfortable, 11 * gibibyte);
  apu.memory_set_aside = 4 * gibibyte;
  EXPECT_EQ(opencl::memory_budget(apu).comfortable, 9 * gibibyte / 2);
}

TEST_F(Discovery, TheAdviceNamesOnlyWhatIsMissing) {
  const auto advises = [](const char* part) { return opencl::next_steps().find(part) != std::string::npos; };
  EXPECT_TRUE(advises("shows no GPU") && advises("pocl-opencl-icd"));
  put("etc/OpenCL/vendors", {{"pocl.icd", ""}});
  put(device, {{"class", "0x030000\n"}, {"vendor", "0x1002\n"}});
  EXPECT_TRUE(advises("No kernel driver has taken the AMD GPU at fa4e:03:00.0"));
  put(device, {{"driver", ""}});
  EXPECT_TRUE(advises("Install rocm-opencl-icd for the AMD GPU"));
  put("etc/OpenCL/vendors", {{"amdocl64.icd", ""}});
  EXPECT_TRUE(advises("is installed, but does not list it"));
  EXPECT_FALSE(advises("-icd") || advises("RUSTICL")) << opencl::next_steps();
}

}  // namespace
}  // namespace sluice::test
