#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "backend/hardware/gpu_control.h"
#include "backend/hardware/gpu_monitor.h"
#include "base/errors.h"
#include "base/json.h"
#include "hardware/machine.h"
#include "platform/folders.h"
#include "platform/machine.h"
#include "support/waiting.h"

namespace sluice::test {
namespace {

const PowerLimit watts_150{150};
constexpr const char* undo_file = "fa4e-03-00.0.json";

class Control : public Machine {
 protected:
  struct Generation {
    std::string gpu;
    GpuSettings settings;
    Files shows;  // Part of each of these files, once all is set.
  };

  static std::vector<Generation> generations() {
    const std::string d = device;
    const std::string h = hwmon;
    const std::string n = nvml;
    const std::string clocks = d + "pp_od_clk_voltage.committed";
    const GpuSettings geforce{.power_limit = PowerLimit{75, true},
                              .core_clock = 1400,
                              .memory_clock = 5001,
                              .core_offset = -200,
                              .memory_offset = 2000,
                              .fan = 70};
    const Files on_geforce{
        {n + "limit", "240000"},     {n + "core_lock", "1400"},     {n + "memory_lock", "5001"},
        {n + "core_offset", "-200"}, {n + "memory_offset", "2000"}, {n + "fan0", "70"},
        {n + "fan1", "70"}};
    return {{"geforce", geforce, on_geforce},
            {"old-geforce", geforce, on_geforce},
            {"polaris",
             {.power_limit = watts_150, .core_clock = 1250, .memory_clock = 2100, .fan = 80},
             {{clocks,
               "4:       1215MHz       1150mV\n5:       1250MHz       1150mV\n6:       1250MHz       1150mV\n"
               "7:       1250MHz       1150mV\nOD_MCLK:\n0:        300MHz        750mV\n"
               "1:       1000MHz        800mV\n2:       2100MHz        950mV\n"},
              {h + "power1_cap", "150000000"},
              {h + "pwm1_enable", "1"},
              {h + "pwm1", "204"}}},
            {"rdna1",
             {.core_clock = 1400, .memory_clock = 900},
             {{clocks, "0: 800Mhz\n1: 1400Mhz\nOD_MCLK:\n1: 900MHz\n"}}},
            {"rdna2",
             {.power_limit = PowerLimit{80, true}, .core_clock = 1300, .memory_clock = 1070},
             {{clocks, "1: 1300Mhz\nOD_MCLK:\n0: 97Mhz\n1: 1070MHz\n" + std::string(90, '\0') +
                           "OD_VDDGFX_OFFSET:\n-50mV"},
              {h + "power1_cap", "160000000"}}},
            {"rdna3",
             {.core_clock = 1300, .fan = 65},
             {{d + "gpu_od/fan_ctrl/fan_curve.committed",
               "0: 40C 65%\n1: 55C 65%\n2: 70C 65%\n3: 85C 65%\n4: 100C 65%"},
              {d + "gpu_od/fan_ctrl/fan_zero_rpm_enable.committed", ":\n0\n"},
              {h + "pwm1_enable", "2"}}},
            {"rdna4",
             {.memory_clock = 1050, .core_offset = -300},
             {{clocks, "OD_SCLK_OFFSET:\n-300Mhz\nOD_MCLK:\n0: 97Mhz\n1: 1050MHz"}}},
            {"i915",
             {.power_limit = watts_150, .core_clock = 2000},
             {{h + "power1_max", "150000000"}, {d + "drm/card1/gt_max_freq_mhz", "2000"}}},
            {"xe",
             {.power_limit = watts_150, .core_clock = 2000},
             {{h + "power2_max", "150000000"}, {d + "tile0/gt0/freq0/max_freq", "2000"}}}};
  }

  std::unique_ptr<GpuControl> start(const GpuSettings& settings) {
    auto control = std::make_unique<GpuControl>(address, log.log());
    control->update(driver = open(), settings, 60);
    return control;
  }

  std::string take_calls() const {
    std::string calls = get("nvml", "calls");
    put("nvml", {{"calls", ""}});
    std::ranges::replace(calls, '\n', ' ');
    return calls;
  }

  std::string refusal(const std::string& gpu, const GpuSettings& settings) {
    install(gpu);
    try {
      check_gpu_settings(address, settings);
    } catch (const UsageError& error) {
      return error.what();
    }
    const Files before = gpu_state();
    const RecordedLog said;
    GpuControl control(address, said.log());
    control.update(open(), settings, 60);
    control.set_hashing(true);
    EXPECT_EQ(gpu_state(), before);
    return said.text();
  }

  std::shared_ptr<GpuDriver> driver;
};

TEST_F(Control, EachGenerationIsSetAndRestoredAlsoAfterAKillAtAnyMoment) {
  for (const auto& [gpu, settings, shows] : generations()) {
    SCOPED_TRACE(gpu);
    install(gpu);
    const Files before = gpu_state();
    std::vector<Files> moments;
    on_change() = [&] { moments.push_back(everything()); };
    auto control = start(settings);
    control->set_hashing(true);
    for (const auto& [name, part] : shows)
      EXPECT_NE(get("", name).find(part), std::string::npos) << name << get("", name);
    control.reset();
    on_change() = nullptr;
    EXPECT_EQ(gpu_state(), before);
    EXPECT_EQ(UndoFile::list().size(), 0U);

    EXPECT_GE(moments.size(), 4U);
    for (const Files& moment : moments) {
      reset_to(moment);
      control = start({});
      ASSERT_EQ(gpu_state(), before);
      ASSERT_EQ(UndoFile::list().size(), 0U);
    }
  }
  EXPECT_FALSE(log.has(" not ") || log.has("reports")) << log.text();
}

TEST_F(Control, NothingIsTouchedUnasked) {
  for (const Generation& it : generations()) {
    install(it.gpu);
    const Files before = everything();
    start({.pause_temp = 80})->set_hashing(true);
    EXPECT_EQ(everything(), before);
  }
  EXPECT_EQ(log.text(), "");
}

TEST_F(Control, OffsetsComeLastAndOnlyWhileItHashes) {
  install("geforce");
  const auto control = start({.power_limit = watts_150, .memory_offset = 2000});
  EXPECT_EQ(take_calls(), "limit=150000 ");
  control->set_hashing(true);
  control->set_hashing(false);
  control->set_hashing(true);
  EXPECT_EQ(take_calls(), "memory_offset=2000 memory_offset=0 memory_offset=2000 ");
  control->restore();
  control->update(driver, {.fan = 50}, 60);
  EXPECT_EQ(take_calls(), "memory_offset=0 limit=300000 ");
  EXPECT_EQ(
      log.text(),
      "power_limit: set to 150 W\nmemory_offset: set to +2000 MHz\nthe GPU's old settings are restored\n");
}

TEST_F(Control, AReloadChangesOnlyWhatDiffersAndKeepsTheFirstOldValue) {
  install("geforce");
  const auto control = start({.power_limit = watts_150, .core_clock = 1400, .memory_clock = 5001});
  take_calls();
  control->update(driver, {.power_limit = PowerLimit{170}, .core_clock = 1400}, 60);
  EXPECT_EQ(take_calls(), "memory_lock=0 limit=170000 ");
  control->update(driver, {}, 60);
  EXPECT_EQ(take_calls(), "core_lock=0 limit=300000 ");
}

TEST_F(Control, WhatCannotBeSetIsRefusedByName) {
  const auto says = [](const std::string& text, const char* part) {
    return text.find(part) != std::string::npos;
  };
  EXPECT_EQ(refusal("geforce", {.power_limit = PowerLimit{90}}),
            "power_limit: 90 W is outside the GPU's range, 100 W to 370 W (the GPU at fa4e:03:00.0)");
  EXPECT_PRED2(says, refusal("geforce", {.power_limit = PowerLimit{20, true}}),
               "20% of 320 W, that is 64 W is outside");
  EXPECT_PRED2(says, refusal("geforce", {.fan = 10}), "fan: 10% is outside the GPU's range, 30% to 100%");
  EXPECT_PRED2(says, refusal("old-geforce", {.core_offset = 1001}), "-1000 MHz to +1000 MHz");
  EXPECT_PRED2(says, refusal("rdna2", {.memory_clock = 2140}), "674 MHz to 1075 MHz");
  EXPECT_PRED2(says, refusal("i915", {.core_clock = 2500}), "300 MHz to 2400 MHz");
  EXPECT_PRED2(says, refusal("rdna2", {.core_offset = 100}), "core_offset is not set: an RX 9000 takes only");
  EXPECT_PRED2(says, refusal("rdna4", {.core_clock = 1000}), "core_clock is not set: an RX 9000 takes only");
  EXPECT_PRED2(says, refusal("rdna2", {.memory_offset = 100}), "takes only memory_clock");
  EXPECT_PRED2(says, refusal("xe", {.fan_target = 60}), "fan_target is not set: Intel's driver");
  EXPECT_PRED2(says, refusal("xe", {.power_limit = PowerLimit{80, true}}), "give it in watts");

  install("rdna2");
  remove(device, "pp_od_clk_voltage");
  start({.core_clock = 1300});
  EXPECT_TRUE(log.has("amdgpu.ppfeaturemask"));
  install("geforce");
  put(nvml, {{"core_offset_min", "0"}, {"core_offset_max", "0"}});
  start({.core_offset = 100});
  EXPECT_TRUE(log.has("core_offset is not set: this GPU or its driver does not support it"));
  GpuControl(std::nullopt, log.log()).update(nullptr, {.power_limit = watts_150}, 60);
  EXPECT_TRUE(log.has("power_limit is not set: no driver"));
}

TEST_F(Control, MissingRightsAreSaidOnceForEachKeyAndLeaveNoFile) {
  for (const char* gpu : {"geforce", "rdna2"}) {
    install(gpu);
    log = {};
    put(nvml, {{"denied", ""}});
    write_error = std::make_error_code(std::errc::permission_denied);
    const GpuSettings settings{.power_limit = watts_150, .core_clock = 1300};
    auto control = start(settings);
    for (int reading = 0; reading < 40; ++reading) control->update(driver, settings, 60);
    control.reset();
    const char* const why =
        " is not set: only root may do that. Start sluice with sudo, or on Windows as Administrator\n";
    EXPECT_EQ(log.text(), fmt::format("power_limit{0}core_clock{0}", why));
    EXPECT_EQ(UndoFile::list().size(), 0U);
  }
}

TEST_F(Control, WhatASuspendRefusesOrTakesAwayIsSetAgain) {
  install("rdna2");
  const GpuSettings settings{.power_limit = watts_150};
  write_error = std::make_error_code(std::errc::operation_not_permitted);
  auto control = start(settings);
  write_error = {};
  for (int reading = 0; reading < 15; ++reading) control->update(driver, settings, 60);
  EXPECT_EQ(get(hwmon, "power1_cap"), "150000000");
  put(hwmon, {{"power1_cap", "200000000"}});
  control->update(driver, settings, 60);
  EXPECT_EQ(get(hwmon, "power1_cap"), "150000000");
  EXPECT_TRUE(log.has("power_limit: the value was changed to 200 W"));
  control.reset();
  EXPECT_EQ(get(hwmon, "power1_cap"), "203000000");
}

TEST_F(Control, AValueThatTheGpuClampsIsReported) {
  install("xe");
  on_change() = [&] { put(hwmon, {{"power2_max", "165000000"}}); };
  start({.power_limit = watts_150});
  EXPECT_TRUE(log.has("power_limit: 150 W was set, but the GPU reports 165 W"));
}

TEST_F(Control, TheFanIsTheDriversWhileNoTemperatureCanBeRead) {
  install("geforce");
  for (const GpuSettings& settings : {GpuSettings{.fan = 60}, GpuSettings{.fan_target = 60}}) {
    const auto control = start(settings);
    take_calls();
    control->update(driver, settings, std::nullopt);
    EXPECT_EQ(take_calls(), "fan0=0 fan1=0 ");
    control->update(driver, settings, 60);
    EXPECT_EQ(take_calls(), "fan0=60 fan1=60 ");
  }
  EXPECT_TRUE(log.has("so the fan is left to the driver"));
}

TEST_F(Control, TheFanIsTheDriversDuringAPauseForHeat) {
  install("geforce");
  Host host({.sensor_time = Seconds{0.01}}, log.log());
  const GpuMonitor monitor(host, address, {.fan = 35}, log.log());
  ASSERT_TRUE(comes_true([&] { return get(nvml, "fan1") == "35"; }));
  put(nvml, {{"celsius", "97"}});
  ASSERT_TRUE(comes_true([&] { return get(nvml, "fan0") + get(nvml, "fan1") == "00"; }));
  put(nvml, {{"celsius", "60"}});
  EXPECT_TRUE(comes_true([&] { return get(nvml, "fan1") == "35"; }));
}

TEST_F(Control, NewSettingsActWithoutWaitingForTheNextReading) {
  install("geforce");
  Host host({.sensor_time = Seconds{3600}}, log.log());
  const GpuSettings settings{.power_limit = watts_150, .core_clock = 1400, .memory_offset = 2000, .fan = 35};
  const auto shows = [&](const char* values) {
    return comes_true([&] {
      return fmt::format("{} {} {} {}", get(nvml, "limit"), get(nvml, "core_lock"),
                         get(nvml, "memory_offset"), get(nvml, "fan1")) == values;
    });
  };
  GpuMonitor monitor(host, address, settings, log.log());
  monitor.set_hashing(true);
  EXPECT_TRUE(shows("150000 1400 2000 35"));
  monitor.configure({});
  EXPECT_TRUE(shows("300000 0 0 0"));
  monitor.configure(settings);
  EXPECT_TRUE(shows("150000 1400 2000 35"));
}

TEST_F(Control, ARadeonsFanIsNeverLeftAtALowFixedSpeed) {
  install("polaris");
  put(hwmon, {{"pwm1_enable", "1"}, {"pwm1", "0"}});  // As a real RX 580 shows at idle.
  const GpuSettings settings{.fan = 10};
  auto control = start(settings);
  EXPECT_EQ(get(hwmon, "pwm1"), "77");
  EXPECT_TRUE(log.has("fan: 10% is too slow to be safe, so 30% is used"));
  control->update(driver, settings, std::nullopt);
  EXPECT_EQ(get(hwmon, "pwm1_enable"), "2");

  const std::string curve = "gpu_od/fan_ctrl/fan_curve";
  for (const auto& [percent, restored] : {std::pair(20, "4: 0C 0%"), std::pair(50, "4: 100C 50%")}) {
    install("rdna3");
    open()->set(Knob::fan, percent);  // By another tool.
    start({.fan = 70});
    EXPECT_NE(get(device, curve + ".committed").find(restored), std::string::npos) << get(device, curve);
  }
}

TEST_F(Control, AnOffsetThatAnOlderDriverHidesIsNotSet) {
  install("rdna4");
  put(device,
      {{"pp_od_clk_voltage",
        "OD_SCLK_OFFSET:\n0: -500Mhz\n1: 1000Mhz\nOD_RANGE:\nSCLK_OFFSET:    -500Mhz       1000Mhz\n"}});
  const Files before = gpu_state();
  const auto control = start({.core_offset = -300});
  control->set_hashing(true);
  EXPECT_EQ(gpu_state(), before);
  EXPECT_TRUE(log.has("Install a newer kernel"));
}

TEST(FanGovernor, HoldsItsTargetOnLightAndHeavyCoolers) {
  for (const double seconds_to_warm : {10, 30, 120}) {
    FanGovernor governor;
    double celsius = 40;
    for (int reading = 0; reading < 600; ++reading) {
      const int fan = governor.next(std::round(celsius), 65, {0, 100});
      ASSERT_GE(fan, 30);
      const double settles_at = 25 + 200 / (1.5 + 0.05 * fan);
      celsius += (settles_at - celsius) * 2 / seconds_to_warm;
      ASSERT_LT(celsius, 72);
      ASSERT_TRUE(reading < 400 || std::abs(celsius - 65) < 1.5) << celsius;
    }
  }
}

TEST_F(Control, ALostGpuIsRestoredByALaterStartButNotAfterAReboot) {
  for (const std::string boot : {"first", "second"}) {
    install("geforce");
    auto control = start({.power_limit = watts_150});
    put(nvml, {{"lost", ""}});
    control.reset();
    EXPECT_TRUE(log.has("power_limit could not be restored: the driver answers: GPU is lost (15)"));
    remove(nvml, "lost");
    put("proc/sys/kernel/random", {{"boot_id", boot}});
    const Host host({}, log.log());
    EXPECT_EQ(get(nvml, "limit"), boot == "first" ? "300000" : "150000");
    EXPECT_EQ(UndoFile::list().size(), 0U);
  }
}

TEST_F(Control, WithNoBootIdANotesAgeTellsOfAReboot) {
  for (const bool has_rebooted : {false, true}) {
    install("geforce");
    remove("", "proc");
    put(nvml, {{"limit", "150000"}});
    put("state", {{undo_file, R"({"boot":"","power_limit":[300000]})"}});
    const std::chrono::seconds age(has_rebooted ? std::llround(seconds_since_boot()) + 60 : 0);
    last_write_time(gpu_state_folder() / undo_file, std::filesystem::file_time_type::clock::now() - age);
    EXPECT_TRUE(restore_abandoned_gpus(log.log()));
    EXPECT_EQ(get(nvml, "limit"), has_rebooted ? "150000" : "300000");
  }
}

TEST_F(Control, WithADamagedFileTheDriverGetsTheFansAndClocksBack) {
  for (auto [gpu, settings, shows] : generations()) {
    for (const char* text : {R"({"boot": "fir)", R"({"boot": "first", "power_limit": []})", "7", ""}) {
      SCOPED_TRACE(gpu + text);
      install(gpu);
      log = {};
      const Files before = gpu_state();
      settings.power_limit.reset();
      auto control = start(settings);
      const Files at_the_crash = everything();
      control.reset();
      reset_to(at_the_crash);
      put("state", {{undo_file, text}});
      start({});
      EXPECT_EQ(gpu_state(), before);
      EXPECT_EQ(UndoFile::list().size(), 0U);
      EXPECT_TRUE(log.has("are damaged. The driver controls"));
    }
  }
}

TEST_F(Control, NotesThatVersion020LeftInTheCacheAreUsedOnce) {
  install("geforce");
  const Files before = gpu_state();
  put(nvml, {{"limit", "240000"},
             {"core_lock", "1400"},
             {"memory_offset", "2000"},
             {"fan0", "70"},
             {"fan1", "70"}});
  put("cache/sluice/cards",
      {{undo_file, R"({"boot":"first","power_limit":[300000],"fan":[],"core_clock":[],"memory_offset":[0]})"
                   "\n"}});
  {
    const File running_miner(cache_folder().value() / "cards/fa4e-03-00.0.json.lock", File::Mode::append);
    running_miner.lock();
    EXPECT_FALSE(restore_abandoned_gpus(log.log()));
    EXPECT_EQ(get(nvml, "limit"), "240000");
  }
  EXPECT_TRUE(restore_abandoned_gpus(log.log()));
  EXPECT_EQ(gpu_state(), before);
  EXPECT_EQ(UndoFile::list().size(), 0U);
}

TEST_F(Control, DeletedNotesAreWrittenAndLockedAgain) {
  install("geforce");
  const GpuSettings settings{.power_limit = watts_150};
  const auto control = start(settings);
  const std::string notes = get("state", undo_file);
  EXPECT_EQ(Json::parse(notes)["power_limit"].text(), "[300000]");
  remove("", "state");
  control->update(driver, settings, 60);
  EXPECT_EQ(get("state", undo_file), notes);
  EXPECT_FALSE(restore_abandoned_gpus(log.log()));
}

TEST_F(Control, AGpuIsSetEvenWhereItsNotesCannotBeSaved) {
  install("geforce");
  remove("", "state");
  put("", {{"state", "a file in the folder's place"}});
  auto control = start({.power_limit = watts_150});
  EXPECT_TRUE(log.has("old settings cannot be saved"));
  control.reset();
  EXPECT_EQ(take_calls(), "limit=150000 limit=300000 ");
}

TEST_F(Control, ASecondMinerNeitherSetsNorRestoresTheFirstOnesGpu) {
  install("geforce");
  const auto first = start({.power_limit = watts_150});
  setenv("XDG_CACHE_HOME", (gpu_state_folder() / "another cache").c_str(), 1);
  start({.power_limit = PowerLimit{200}});
  EXPECT_EQ(take_calls(), "limit=150000 ");
  EXPECT_TRUE(log.has("power_limit is not set: another sluice controls this GPU"));
}

TEST_F(Control, TwoGpusAreSetAtOnceAndEachGetsItsOwnValuesBack) {
  install("geforce");
  const std::string second = "nvml/fa4e-04-00.0/";
  for (const auto& [name, value] : everything()) {
    if (name.starts_with(nvml)) put(second, {{name.substr(second.size()), value}});
  }
  put(second, {{"limit", "280000"}});
  {
    Host host({.sensor_time = Seconds{0.01}}, log.log());
    const GpuMonitor one(host, address, {.power_limit = watts_150}, log.log());
    const GpuMonitor two(host, "fa4e:04:00.0", {.power_limit = PowerLimit{200}}, log.log());
    ASSERT_TRUE(
        comes_true([&] { return get(nvml, "limit") == "150000" && get(second, "limit") == "200000"; }));
  }
  EXPECT_EQ(get(nvml, "limit"), "300000");
  EXPECT_EQ(get(second, "limit"), "280000");
}

TEST_F(Control, AMonitorWaitsForNvmlSetsOffsetsOnlyWhileHashingAndRestoresOnAForcedExit) {
  install("geforce");
  put("nvml", {{"down", ""}});
  Host host({.sensor_time = Seconds{0.01}}, log.log());
  GpuMonitor monitor(host, address, {.power_limit = watts_150, .memory_offset = 2000}, log.log());
  monitor.set_hashing(true);
  ASSERT_TRUE(comes_true([&] { return log.has("no temperature can be read"); }));
  remove("nvml", "down");
  ASSERT_TRUE(comes_true([&] { return monitor.reading().celsius == 60; }));
  EXPECT_EQ(get(nvml, "memory_offset"), "2000");
  monitor.set_hashing(false);
  EXPECT_EQ(get(nvml, "memory_offset"), "0");
  monitor.set_hashing(true);
  EXPECT_EQ(get(nvml, "memory_offset"), "2000");
  put(nvml, {{"celsius", "95"}});
  ASSERT_TRUE(comes_true([&] { return !monitor.throttle().pause_reason.empty(); }));
  host.restore_gpus();
  EXPECT_TRUE(comes_true([&] { return get(nvml, "limit") == "300000"; }));
}

}  // namespace
}  // namespace sluice::test
