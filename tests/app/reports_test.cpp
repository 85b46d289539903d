#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <tuple>

#include "app/api/views.h"
#include "app/reports/report.h"
#include "app/supervision/event_hook.h"
#include "base/text.h"
#include "support/recorded_log.h"

namespace sluice {
namespace {

GpuStatus made_up_gpu(std::size_t index, double rate) {
  const opencl::Device device{.identity = {.index = index}};
  return {.index = index, .device = std::make_shared<const opencl::Device>(device), .rates = {rate}};
}

TEST(Reports, GroupsAreNeverAdded) {
  Snapshot now{
      .groups = {{.name = "group 1", .algorithm = find_algorithm("kawpow"), .gpus = {made_up_gpu(0, 30e6)}},
                 {.name = "group 2", .algorithm = find_algorithm("sha256d"), .gpus = {made_up_gpu(1, 0)}}}};
  now.groups[1].gpus[0].throttle.pause_reason = "on request";
  EXPECT_EQ(join(hashrate_lines(now), "\n"),
            "group 1: total of kawpow: 30.00 MH/s (10 s)\n"
            "group 2: total of sha256d: paused: on request");
}

TEST(Reports, ThePoolHashrateIsComparedWithTheLocalOne) {
  Snapshot now{.groups = {{.gpus = {made_up_gpu(0, 50e6)}}}};
  now.groups[0].stats.meter.count_work(Seconds{3200}, 160e9, 1e8);  // 1600 shares are expected.
  now.groups[0].stats.meter.count_accepted(1568e8);
  EXPECT_EQ(hashrate_lines(now).back(),
            "pool hashrate 49.00 MH/s over 53 min, 2.0% below the local one (luck: +-5.0%)");
}

TEST(Reports, EverySensorReachesTheLogTheJsonAndTheMetrics) {
  Snapshot now{.groups = {{.gpus = {made_up_gpu(0, 8e3)}}}};
  now.groups[0].gpus[0].reading = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  const test::RecordedLog log;
  report_sensors(log.log(), now);
  EXPECT_EQ(
      log.text(),
      "GPU 0: core temperature 1 C, hot spot temperature 2 C, VRAM temperature 3 C, fan setting 6%, "
      "fan speed 7 rpm, core clock 8 MHz, memory clock 9 MHz, power draw 4 W, power limit 5 W, load 10%, "
      "battery charge 11%, 2.000 kH/s per watt\n");
  const Json health = backends_of(now)[0]["threads"][0]["health"];
  const std::string metrics = metrics_of(now);
  const std::vector<std::tuple<std::string, double, std::string, std::string>> expected{
      {"temperature", 1, "temperature_celsius", "1"},
      {"junction_temperature", 2, "junction_temperature_celsius", "2"},
      {"mem_temperature", 3, "memory_temperature_celsius", "3"},
      {"power", 4, "power_watts", "4"},
      {"power_limit", 5, "power_limit_watts", "5"},
      {"fan", 6, "fan_percent", "6"},
      {"rpm", 7, "fan_rpm", "7"},
      {"clock", 8, "core_clock_hertz", "8000000"},
      {"mem_clock", 9, "memory_clock_hertz", "9000000"},
      {"load", 10, "load_percent", "10"},
      {"battery", 11, "battery_percent", "11"},
      {"hashrate_per_watt", 2000, "hashes_per_joule", "2000"}};
  for (const auto& [key, number, metric, sample] : expected) {
    EXPECT_EQ(health[key].number(), number) << key;
    EXPECT_NE(metrics.find(fmt::format("\nsluice_gpu_{}{{gpu=\"0\",name=\"\"}} {}\n", metric, sample)),
              std::string::npos)
        << metric;
  }
}

TEST(Reports, ADifficultyIsInHashesWhateverThePoolsUnit) {
  const test::RecordedLog log;
  report_job(log.log(), {.algorithm = find_algorithm("sha256d"),
                         .id = "a",
                         .target = Target::one_in(30000),
                         .hashes_per_difficulty = 0x1p32});
  EXPECT_EQ(log.text(), "job a: sha256d, difficulty 30000\n");
}

TEST(Reports, SharesTooQuickForMillisecondsAreCountedByTheSecond) {
  const test::RecordedLog log;
  const auto job = std::make_shared<const Job>(Job{.target = Target::one_in(1000)});
  for (const double rate : {100.0, 5e6})
    report_share_interval(log.log(), {.job = job, .gpus = {made_up_gpu(0, rate)}});
  EXPECT_EQ(log.text(), "expect a share every 10 s\nexpect 5000 shares a second\n");
}

TEST(EventHook, WarnsOfAMissingProgramBeforeAnyEvent) {
  const test::RecordedLog log;
  Loop loop;
  const EventHook hook(loop, log.log());
  hook.check("hostname");
  EXPECT_EQ(log.text(), "");
  for (const std::string program : {"absent-program", "./absent-program", "hostname --flag"}) {
    hook.check(program);
    EXPECT_TRUE(log.has(program + " was not found"));
  }
}

TEST(EventHook, AStormIsBoundedAndItsNewestEventIsKept) {
  const test::RecordedLog log;
  Loop loop;
  EventHook hook(loop, log.log());
  for (int event = 0; event < 10'000; ++event) hook.tell("absent-program", {{"SLUICE_EVENT", "pool-down"}});
  hook.tell("absent-program", {{"SLUICE_EVENT", "stopped"}});
  int closings = 0;
  hook.close([&] { ++closings; });
  loop.run();
  EXPECT_EQ(closings, 1);
  const std::string text = log.text();
  EXPECT_LE(split(trim(text), '\n').size(), 2 * EventHook::burst + 2);
  EXPECT_TRUE(log.has("the oldest are dropped"));
  EXPECT_TRUE(log.has("absent-program failed for stopped"));
}

}  // namespace
}  // namespace sluice
