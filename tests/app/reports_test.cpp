#include <gtest/gtest.h>

#include <memory>
#include <string>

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

TEST(Reports, TheTableLinesUpAndGroupsAreNeverAdded) {
  Snapshot now{
      .groups = {{.name = "group 1", .algorithm = find_algorithm("kawpow"), .gpus = {made_up_gpu(0, 30e6)}},
                 {.name = "group 2", .algorithm = find_algorithm("sha256d"), .gpus = {made_up_gpu(1, 0)}}},
      .missing = {"2"}};
  now.groups[0].gpus[0].reading = {.celsius = 61,
                                   .memory_celsius = 84,
                                   .watts = 150,
                                   .fan_percent = 55,
                                   .core_mhz = 1710,
                                   .memory_mhz = 7000,
                                   .slowed = "power limit"};
  now.groups[0].stats.by_gpu[0].shares = {.accepted = 120, .stale = 2, .invalid = 1};
  now.groups[1].gpus[0].rest.pause_reason = "on request";
  EXPECT_EQ(
      join(rate_lines(now), "\n"),
      "       group        rate  ok/stale/bad  core  memory  fan        MHz  power    per watt\n"
      "GPU 0      1  30.00 MH/s       120/2/1  61 C    84 C  55%  1710/7000  150 W  200.0 kH/s"
      "  slowed: power limit\n"
      "GPU 1      2           -         0/0/0     -       -    -          -      -           -"
      "  paused: on request\n"
      "GPU 2      -           -             -     -       -    -          -      -           -  missing\n"
      "group 1: total of kawpow: 30.00 MH/s (10 s)\n"
      "group 2: total of sha256d: paused: on request");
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
  for (const double rate : {100.0, 5e6}) report_pace(log.log(), {.job = job, .gpus = {made_up_gpu(0, rate)}});
  EXPECT_EQ(log.text(), "expect a share every 10 s\nexpect 5000 shares a second\n");
}

TEST(EventHook, WarnsOfAMissingProgramBeforeAnyEvent) {
  const test::RecordedLog log;
  const EventHook hook(log.log());
  hook.check("hostname");
  EXPECT_EQ(log.text(), "");
  for (const std::string program : {"absent-program", "./absent-program", "hostname --flag"}) {
    hook.check(program);
    EXPECT_TRUE(log.has(program + " was not found"));
  }
}

TEST(EventHook, AStormIsBoundedAndItsNewestEventIsKept) {
  const test::RecordedLog log;
  {
    EventHook hook(log.log());
    for (int event = 0; event < 10'000; ++event) hook.tell("absent-program", {"pool-down"});
    hook.tell("absent-program", {"stopped"});
  }
  const std::string text = log.text();
  EXPECT_LE(split(trim(text), '\n').size(), 2 * EventHook::burst + 2);
  EXPECT_TRUE(log.has("the oldest are dropped"));
  EXPECT_TRUE(log.has("absent-program failed for stopped"));
}

}  // namespace
}  // namespace sluice
