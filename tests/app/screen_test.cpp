// What a rig's owner sees: the problems, the tables, the dashboard and the events' variables.
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <string>

#include "app/reports/dashboard.h"
#include "app/reports/problems.h"
#include "app/reports/report.h"
#include "app/supervision/event_hook.h"
#include "app/supervision/gpu_alerts.h"
#include "base/text.h"
#include "crypto/coin.h"

namespace sluice {
namespace {

GroupSnapshot group_for(const std::string& ticker, std::size_t gpus, double rate) {
  const std::string pool = lower_case(ticker) + ".example:3333";
  GroupSnapshot group{.pools = {pool}, .algorithm = &find_coin(ticker)->algorithm()};
  group.coin = find_coin(ticker);
  group.job = std::make_shared<const Job>(Job{.target = Target::one_in(1e9)});
  group.connection.pool = pool;
  for (std::size_t index = 0; index < gpus; ++index) {
    opencl::Device device{.identity = {.index = index}};
    device.name = "NVIDIA GeForce RTX 3060 Ti";
    group.gpus.push_back(
        {.index = index, .device = std::make_shared<const opencl::Device>(device), .rates = {rate}});
    group.gpus.back().reading = {.celsius = 61,
                                 .memory_celsius = 84,
                                 .watts = 150,
                                 .fan_percent = 55,
                                 .core_mhz = 1710,
                                 .memory_mhz = 7000};
    group.stats.by_gpu[index].shares = {.accepted = 1200, .stale = 2, .invalid = 1};
    group.stats.total.accepted += 1200;
  }
  return group;
}

// Its last GPU is too hot.
Snapshot rig_of(std::size_t gpus, bool is_dual) {
  Snapshot now{.uptime = Seconds{3725}, .groups = {group_for("RVN", gpus, 30e6)}};
  if (is_dual) now.groups.push_back(group_for("QTC", gpus, 450e6));
  if (is_dual) {
    for (GpuStatus& gpu : now.groups.back().gpus) gpu.reading = {};  // Only the main group has the sensors.
  }
  for (GroupSnapshot& group : now.groups)
    group.gpus.back().throttle.pause_reason = "the core has reached 90 C, and mining resumes at 81 C";
  for (int event = 0; event < 30; ++event)
    now.journal.add({"pool-up", fmt::format("event {} {:x<200}", event, "")});
  return now;
}

std::vector<HashrateHistory> histories_of(const Snapshot& now) {
  HashrateHistory history;
  for (int step = 0; step <= 120; ++step) history.rates.add(Seconds{5 * step}, step < 60 ? 30e6 : 60e6, 0);
  return {now.groups.size(), history};
}

std::size_t columns_of(const std::string& line) {
  return static_cast<std::size_t>(
      std::ranges::count_if(line, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

TEST(Screen, TheLogsTableContinuesBelowWhereItIsTooWide) {
  Snapshot now = rig_of(2, false);
  now.missing = {"7"};
  EXPECT_EQ(join(gpu_lines(now, 80), "\n"),
            "GPU 1 paused: the core has reached 90 C, and mining resumes at 81 C\n"
            "         hashrate  acc/rej/stale  core  VRAM  fan  power    per watt        MHz\n"
            "GPU 0  30.00 MH/s       1200/1/2  61 C  84 C  55%  150 W  200.0 kH/s  1710/7000\n"
            "GPU 1      paused       1200/1/2  61 C  84 C  55%  150 W           -  1710/7000\n"
            "GPU 7     missing              -     -     -    -      -           -          -");
  now.missing.clear();
  EXPECT_EQ(join(gpu_lines(now, 45), "\n"),
            "GPU 1 paused: the core has reached 90 C, and\n"
            "  mining resumes at 81 C\n"
            "         hashrate  acc/rej/stale  core  VRAM\n"
            "GPU 0  30.00 MH/s       1200/1/2  61 C  84 C\n"
            "GPU 1      paused       1200/1/2  61 C  84 C\n"
            "       fan  power    per watt        MHz\n"
            "GPU 0  55%  150 W  200.0 kH/s  1710/7000\n"
            "GPU 1  55%  150 W           -  1710/7000");
}

TEST(Screen, TheDashboardHasTheProblemFirstAndOneRowForTwoCoins) {
  Snapshot now = rig_of(2, true);
  now.journal.events.clear();
  now.profit = ProfitEstimate{.by_gpu = {{0, {.revenue = 2, .cost = 0.5}}}};
  EXPECT_EQ(join(dashboard_lines("rig1", now, {}, {}), "\n"),
            "sluice on rig1, running for 1:02:05\n"
            "! GPU 1 paused: the core has reached 90 C, and mining resumes at 81 C\n"
            "GPU name        coin              H/s core VRAM fan power           H/J   shares\n"
            "  0 RTX 3060 Ti RVN+QTC 30.00M+450.0M  61C  84C 55%  150W 200.0k+3.000M 2400/2/4\n"
            "  1 RTX 3060 Ti RVN+QTC        paused  61C  84C 55%  150W             - 2400/2/4\n"
            "RVN: 60.00 MH/s, 2400 accepted, 0 rejected, 0 stale, at rvn.example:3333\n"
            "QTC: 900.0 MH/s, 2400 accepted, 0 rejected, 0 stale, at qtc.example:3333\n"
            "power: 300 W, 0.000 kWh so far\n"
            "estimated profit: 1.50 a day");
}

TEST(Screen, ThePlotIsScaledToItsHighestBar) {
  const Snapshot now = rig_of(1, false);
  const std::vector<std::string> lines = dashboard_lines("rig1", now, histories_of(now), {45, 24});
  const auto top =
      std::ranges::find_if(lines, [](const std::string& it) { return it.starts_with("60.00 MH/s |"); });
  ASSERT_NE(top, lines.end());
  EXPECT_TRUE(top[0].starts_with("60.00 MH/s |" + std::string(16, ' ')) && top[0].ends_with("\u2588"));
  EXPECT_TRUE(top[2].starts_with("           |\u2588"));
  EXPECT_EQ(top[4], "RVN         10 min ago                    now");
}

TEST(Screen, TwelveGpusAndTheirFaultFitATerminalAndAPhone) {
  for (const std::size_t width : {80, 45}) {
    for (const bool is_dual : {false, true}) {
      const Snapshot now = rig_of(12, is_dual);
      const std::vector<std::string> lines = dashboard_lines("rig1", now, histories_of(now), {width, 23});
      SCOPED_TRACE(join(lines, "\n"));
      EXPECT_LE(lines.size(), 23U);
      EXPECT_TRUE(lines[1].starts_with("! GPU 11 paused"));
      EXPECT_EQ(std::ranges::count_if(
                    lines, [](const std::string& it) { return it.find("150") != std::string::npos; }),
                12);
      EXPECT_NE(lines.back().find(" event 29 "), std::string::npos);
      for (const std::string& line : lines) EXPECT_LE(columns_of(line), width) << line;
      for (const std::string& line : gpu_lines(now, width)) EXPECT_LE(line.size(), width) << line;
    }
  }
}

TEST(Screen, ATinyScreenIsNeverOverrun) {
  const Snapshot now = rig_of(12, true);
  for (std::size_t rows = 0; rows < 30; ++rows)
    EXPECT_LE(dashboard_lines("rig1", now, histories_of(now), {rows, rows}).size(), rows);
}

TEST(Screen, ProblemsComeWorstFirstAndOnceForAllTheirGpus) {
  Snapshot now{.groups = {group_for("RVN", 4, 30e6), group_for("QTC", 4, 450e6)}};
  EXPECT_TRUE(find_problems(now).empty());
  std::vector<GpuStatus>& gpus = now.groups[0].gpus;
  gpus[0].reading.slowed = gpus[2].reading.slowed = now.groups[1].gpus[0].reading.slowed = "power limit";
  gpus[1].wrong = 1;
  gpus[3].disabled = true;
  gpus[3].disabled_reason = "it hangs\033[2J";
  now.groups[0].connection.rank = 1;
  now.groups[0].stats.total = {.accepted = 90, .invalid = 10};
  now.groups[1].job = nullptr;
  now.missing = {"4"};
  now.lost_sensors[2] = "core temperature";
  std::string text;
  for (const Problem& it : find_problems(now)) text += (it.is_fault ? "! " : "") + it.text + '\n';
  EXPECT_EQ(text,
            "! GPU 4 missing\n"
            "! GPU 3 disabled: it hangs?[2J\n"
            "! QTC: no job from qtc.example:3333\n"
            "! GPU 2 lost the sensor for core temperature\n"
            "! GPU 1 had 1 wrong hash\n"
            "! RVN: mining for the backup pool rvn.example:3333\n"
            "! RVN: 10 of 100 shares rejected\n"
            "GPU 0, 2 throttled: power limit\n");
}

TEST(GpuAlerts, TheFirstWrongHashAndEachLossOfASensorAreOneEvent) {
  std::vector<GpuStatus> gpus = group_for("RVN", 2, 30e6).gpus;
  gpus[0].reading = {};  // It never had a sensor.
  GpuAlerts alerts;
  const auto events = [&] {
    std::string text;
    for (const Event& it : alerts.poll(gpus)) text += fmt::format("{} {};", it.kind, it.gpus.at(0));
    return text;
  };
  EXPECT_EQ(events(), "");
  gpus[0].wrong = 1;
  EXPECT_EQ(events(), "wrong-hash 0;");
  gpus[0].wrong = 2;
  for (int round = 0; round < 2; ++round) {
    gpus[1].reading.celsius.reset();
    EXPECT_EQ(events(), "sensor-lost 1;");
    EXPECT_EQ(events(), "");
    EXPECT_EQ(alerts.lost_sensors().at(1), "core temperature");
    gpus[1].reading.celsius = 60;
    EXPECT_EQ(events(), "");
    EXPECT_TRUE(alerts.lost_sensors().empty());
  }
}

TEST(EventHook, TheVariablesNameTheRigTheGpuAndThePool) {
  const Snapshot now = rig_of(2, true);
  EXPECT_EQ(variables_of({"card-paused", "too hot", {1}}, now, "rig1"),
            (EventVariables{{"SLUICE_EVENT", "card-paused"},
                            {"SLUICE_TEXT", "too hot"},
                            {"SLUICE_EVENT_RIG", "rig1"},
                            {"SLUICE_EVENT_GPU", "1"},
                            {"SLUICE_EVENT_GPU_NAME", "NVIDIA GeForce RTX 3060 Ti"},
                            {"SLUICE_EVENT_POOL", "rvn.example:3333,qtc.example:3333"},
                            {"SLUICE_EVENT_COIN", "RVN,QTC"}}));
  const EventVariables outage = variables_of({"pool-down", "", {0, 1}, "qtc.example:3333"}, now, "rig1");
  EXPECT_EQ(outage.at("SLUICE_EVENT_GPU"), "0,1");
  EXPECT_EQ(outage.at("SLUICE_EVENT_POOL"), "qtc.example:3333");
  EXPECT_EQ(outage.at("SLUICE_EVENT_COIN"), "QTC");
}

}  // namespace
}  // namespace sluice
