#include <gtest/gtest.h>

#include "settings/gpu.h"
#include "settings/pool.h"

namespace sluice {
namespace {

constexpr std::size_t first = 0;

TEST(Endpoint, PutsAnIpv6AddressInBrackets) {
  EXPECT_EQ((Endpoint{"pool.example", 3333}.text()), "pool.example:3333");
  EXPECT_EQ((Endpoint{"::1", 80}.text()), "[::1]:80");
}

TEST(DeviceIdentity, AnswersToItsIndexItsAddressAndAll) {
  const DeviceIdentity device{1, "0000:03:00.0"};
  EXPECT_TRUE(device.is(std::size_t{1}));
  EXPECT_TRUE(device.is("0000:03:00.0"));
  EXPECT_TRUE(device.is(EveryDevice{}));
  EXPECT_FALSE(device.is(first));
  EXPECT_FALSE(DeviceIdentity{1}.is("0000:03:00.0"));
}

TEST(DeviceSettings, TheMoreSpecificSettingWins) {
  const Algorithm& algorithm = algorithms()[0];
  const DeviceSettings settings{
      .entries =
          {{EveryDevice{},
            nullptr,
            true,
            {.intensity = 5, .worksize = 5, .mem_chunk = 5, .threads = 5, .vectors = 5}},
           {EveryDevice{}, &algorithm, true, {.intensity = 4, .worksize = 4, .mem_chunk = 4, .threads = 4}},
           {first, nullptr, true, {.intensity = 3, .worksize = 3, .mem_chunk = 3}},
           {first, &algorithm, true, {.intensity = 2, .worksize = 2}}},
      .flags = {.intensity = 1}};
  EXPECT_EQ(settings.for_device({0}, algorithm),
            (KernelSettings{.intensity = 1, .worksize = 2, .mem_chunk = 3, .threads = 4, .vectors = 5}));
  EXPECT_EQ(settings.for_device({1}, algorithms()[1]),
            (KernelSettings{.intensity = 1, .worksize = 5, .mem_chunk = 5, .threads = 5, .vectors = 5}));
}

TEST(DeviceSettings, AnEntrySwitchesOffOnlyItsDeviceAndAlgorithm) {
  const DeviceSettings settings{.entries = {{first, &algorithms()[0], false}}};
  EXPECT_FALSE(settings.is_enabled({0}, algorithms()[0]));
  EXPECT_TRUE(settings.is_enabled({0}, algorithms()[1]));
  EXPECT_TRUE(settings.is_enabled({1}, algorithms()[0]));
}

}  // namespace
}  // namespace sluice
