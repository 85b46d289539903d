#include <gtest/gtest.h>

#include "base/errors.h"
#include "settings/gpu.h"
#include "settings/hours.h"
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

TEST(DeviceSettings, AGpusLimitsHoldForEveryAlgorithmButItsClocksDoNot) {
  const DeviceSettings settings{
      .entries = {
          {.device = first, .algorithm = &algorithms()[0], .gpu = {.pause_temp = 70, .core_offset = 99}}}};
  EXPECT_EQ(settings.for_gpu({0}, algorithms()[1]), GpuSettings{.pause_temp = 70});
  EXPECT_EQ(settings.for_gpu({1}, algorithms()[1]), GpuSettings{});
}

TEST(Hours, MaySpanMidnight) {
  using std::chrono::minutes;
  const Hours night{{{minutes(22 * 60), minutes(7 * 60)}}};
  for (const int inside : {22 * 60, 0, 7 * 60 - 1}) EXPECT_TRUE(night.contains(minutes(inside)));
  for (const int outside : {22 * 60 - 1, 7 * 60}) EXPECT_FALSE(night.contains(minutes(outside)));
}

TEST(Groups, PoolsWithOneListBackEachOtherUpAndTheRestGetTheRemainingGpus) {
  constexpr std::size_t third = 2;
  NetworkSettings network{.pools = {{.devices = {first, third}}, {}, {.devices = {third, first}}}};
  const auto groups = split_into_groups(network);
  ASSERT_EQ(groups.size(), 2U);
  EXPECT_EQ(groups[0].pools.size(), 2U);
  for (const std::size_t gpu : {0U, 1U, 2U}) EXPECT_EQ(group_of(groups, {gpu}), gpu % 2);
  EXPECT_EQ(group_of({groups[0]}, {1}), std::nullopt);
  network.pools[2].devices = {first};
  EXPECT_THROW(group_of(split_into_groups(network), {0}), UsageError);
}

TEST(Groups, EachHoldsRoomForItsOwnPoolsAlone) {
  NetworkSettings network;
  for (std::size_t gpu = 0; gpu < 64; ++gpu) network.pools.push_back({.devices = {gpu}});
  for (const NetworkSettings& group : split_into_groups(network)) EXPECT_LT(group.pools.capacity(), 8U);
}

TEST(DeviceSettings, AnEntrySwitchesOffOnlyItsDeviceAndAlgorithm) {
  const DeviceSettings settings{.entries = {{first, &algorithms()[0], false}}};
  EXPECT_FALSE(settings.is_enabled({0}, algorithms()[0]));
  EXPECT_TRUE(settings.is_enabled({0}, algorithms()[1]));
  EXPECT_TRUE(settings.is_enabled({1}, algorithms()[0]));
}

}  // namespace
}  // namespace sluice
