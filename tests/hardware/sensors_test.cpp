#include <gtest/gtest.h>

#include "backend/hardware/battery.h"
#include "backend/hardware/thermal_guard.h"
#include "hardware/machine.h"

namespace sluice::test {
namespace {

using Sensors = Machine;

TEST_F(Sensors, NvmlGivesEveryReadingWithItsNewerCallsOrWithout) {
  for (const char* gpu : {"geforce", "old-geforce"}) {
    install(gpu);
    const SensorReading it = open()->read();
    EXPECT_EQ(it.celsius, 60);
    EXPECT_EQ(it.memory_celsius, std::nullopt);
    EXPECT_EQ(it.watts, 219.5);
    EXPECT_EQ(it.power_limit, 300);
    EXPECT_EQ(it.fan_percent, 55);
    EXPECT_EQ(it.core_mhz, 1710);
    EXPECT_EQ(it.memory_mhz, 9251);
    EXPECT_EQ(it.load_percent, 99);
    EXPECT_EQ(it.slowed, "power limit");
    EXPECT_EQ(open()->pause_temperatures().core, 93);
  }
  put(nvml, {{"memory_celsius", "84"}, {"reasons", "73"}});
  EXPECT_EQ(open()->read().memory_celsius, 84);
  EXPECT_EQ(open()->read().slowed, "heat");
}

TEST_F(Sensors, NvmlsLimitForTheMemoryIsNotOneOfTheCores) {
  install("geforce");
  put(nvml, {{"shutdown", "98"}, {"core_hottest", "87"}});
  EXPECT_EQ(open()->pause_temperatures().memory, std::nullopt);
  put(nvml, {{"memory_hottest", "95"}});
  EXPECT_EQ(open()->pause_temperatures().memory, 95);
}

TEST_F(Sensors, AmdsTemperaturesGoByTheirLabels) {
  install("rdna3");
  put(hwmon, {{"temp2_label", "mem"}, {"temp3_label", "junction"}});
  const SensorReading it = open()->read();
  EXPECT_EQ(it.celsius, 58);
  EXPECT_EQ(it.junction_celsius, 66);
  EXPECT_EQ(it.memory_celsius, 71);
  EXPECT_EQ(it.watts, 121);
  EXPECT_EQ(rounded(it.fan_percent), 40);
  EXPECT_EQ(it.core_mhz, 1250);
  EXPECT_EQ(it.memory_mhz, 1000);
}

TEST_F(Sensors, ARadeonWithNoEmergencyLimitPausesBeforeTheKernelShutsDown) {
  install("polaris");
  EXPECT_EQ(open()->pause_temperatures().core, 89);
  put(hwmon, {{"temp1_crit", "120000"}});  // An R9 280.
  EXPECT_EQ(open()->pause_temperatures().core, 90);
}

TEST_F(Sensors, ARadeonFromVegaOnMinesAtTheLimitsThatItsFirmwareHolds) {
  install("rdna2");
  // Core, hot spot and VRAM of a Vega 56, an RX 6600, an RX 7900 XTX and an RX 9070.
  for (const auto& crit : {std::array{85, 105, 95}, {100, 110, 100}, {100, 110, 108}, {110, 110, 108}}) {
    const auto pauses = [&](std::size_t hot_sensor, int over) {
      for (std::size_t i = 0; i < crit.size(); ++i) {
        const std::string name = fmt::format("temp{}_", i + 1);
        put(hwmon, {{name + "crit", std::to_string(1000 * crit[i])},
                    {name + "emergency", std::to_string(1000 * (crit[i] + 5))},
                    {name + "input", std::to_string(1000 * (crit[i] + (i == hot_sensor ? over : 0)))}});
      }
      return !ThermalGuard({}, true, Log())
                  .update({}, open()->read(), open()->pause_temperatures(), std::nullopt)
                  .pause_reason.empty();
    };
    for (std::size_t sensor = 0; sensor < crit.size(); ++sensor) {
      EXPECT_FALSE(pauses(sensor, 2));
      EXPECT_TRUE(pauses(sensor, 3));
    }
  }
}

TEST_F(Sensors, IntelsWattsComeFromItsEnergy) {
  for (const auto& [gpu, energy] : {std::pair("i915", "energy1_input"), std::pair("xe", "energy2_input")}) {
    install(gpu);
    const auto driver = open();
    const Clock::time_point start = Clock::now();
    EXPECT_EQ(driver->read().watts, std::nullopt);
    put(hwmon, {{energy, "7000000"}});
    const SensorReading it = driver->read();
    EXPECT_GE(it.watts, 2 / since(start).count());
    EXPECT_EQ(it.celsius, 58);
    EXPECT_EQ(it.power_limit, 190);
    EXPECT_EQ(it.core_mhz, 2350);
    EXPECT_EQ(driver->read().watts, 0);
  }
  EXPECT_EQ(open()->read().memory_celsius, 66);
}

TEST_F(Sensors, AdlFindsAGpuByItsAddress) {
  const Library adl(STAND_IN_LIBRARY);
  const SensorReading it = open_adl_gpu(adl, "0000:03:00.0")->read();
  EXPECT_EQ(it.celsius, 61);
  EXPECT_EQ(it.memory_celsius, 72);
  EXPECT_EQ(it.junction_celsius, 80);
  EXPECT_EQ(it.watts, 130);
  EXPECT_EQ(it.fan_percent, 45);
  EXPECT_EQ(it.fan_rpm, std::nullopt);
  const auto older = open_adl_gpu(adl, "0000:0a:00.0");
  EXPECT_EQ(older->pause_temperatures().junction, 113);
  EXPECT_EQ(older->read().celsius, 66);
  EXPECT_EQ(older->read().watts, 95);
  EXPECT_THROW(older->range(Knob::power_limit), ControlRefused);
  EXPECT_EQ(open_adl_gpu(adl, "0000:05:00.0"), nullptr);
}

TEST_F(Sensors, ALaptopGoesByItsChargerAndAllItsBatteries) {
  const std::string supplies = "sys/class/power_supply/";
  put(supplies + "BAT0",
      {{"type", "Battery"}, {"status", "Not charging"}, {"capacity", "80"}, {"energy_full", "1"}});
  put(supplies + "BAT1",
      {{"type", "Battery"}, {"status", "Discharging"}, {"capacity", "20"}, {"energy_full", "3"}});
  put(supplies + "mouse",
      {{"type", "Battery"}, {"status", "Full"}, {"capacity", "100"}, {"scope", "Device"}});
  const auto state = [] { return read_power_supplies().value_or(BatteryState{}); };
  EXPECT_FALSE(state().is_plugged_in);
  EXPECT_EQ(state().percent, 35);
  put(supplies, {{"AC/type", "Mains"}, {"AC/online", "1"}, {"usb/type", "USB"}, {"usb/online", "0"}});
  EXPECT_TRUE(state().is_plugged_in);
  put(supplies, {{"AC/online", "0"}, {"BAT1/status", "Unknown"}});
  EXPECT_FALSE(state().is_plugged_in);
}

TEST(Charge, APhoneKeepsAReserveAndAMissingReadingLiftsNoPause) {
  BatteryGuard guard;
  EXPECT_EQ(guard.update(BatteryState{false, 16}, 0, true), "");
  EXPECT_NE(guard.update(BatteryState{false, 3}, 0, true), "");
  EXPECT_NE(guard.update(std::nullopt, 0, true), "");
  EXPECT_NE(guard.update(BatteryState{true, 19}, 0, true), "");
  EXPECT_EQ(guard.update(BatteryState{true, 20}, 0, true), "");
  EXPECT_NE(guard.update(BatteryState{false, 80}, 100, true), "");
  EXPECT_NE(guard.update(std::nullopt, 100, true), "");
  EXPECT_EQ(guard.update(BatteryState{false, 3}, 0, false), "");
}

TEST(Heat, EachSensorPausesAtTheUsersLimitOrTheGpusOrTheUsualOne) {
  struct Case {
    GpuSettings wanted;
    SensorReading reading;
    SensorTemperatures own;
    std::string reason;
  };
  const std::vector<Case> cases{
      {{}, {.celsius = 89}, {}, ""},
      {{}, {.celsius = 95}, {}, "the core has reached 90 C, and mining resumes at 81 C"},
      {{}, {.celsius = 95}, {.core = 511}, "the core has reached 90 C, and mining resumes at 81 C"},
      {{}, {.celsius = 92}, {.core = 93}, ""},
      {{}, {.celsius = 87}, {.core = 87}, "the core has reached 87 C, and mining resumes at 79 C"},
      {{.pause_temp = 70, .resume_temp = 50},
       {.celsius = 70},
       {.core = 93},
       "the core has reached 70 C, and mining resumes at 50 C"},
      {{},
       {.celsius = 70, .junction_celsius = 110},
       {},
       "the hot spot has reached 110 C, and mining resumes at 99 C"},
      {{.junction_pause_temp = 112},
       {.junction_celsius = 112},
       {.junction = 108},
       "the hot spot has reached 112 C, and mining resumes at 101 C"},
      {{},
       {.memory_celsius = 100},
       {.memory = 100},
       "the VRAM has reached 100 C, and mining resumes at 90 C"},
      {{.memory_pause_temp = 90, .memory_resume_temp = 70},
       {.memory_celsius = 91},
       {},
       "the VRAM has reached 90 C, and mining resumes at 70 C"}};
  for (const Case& it : cases) {
    ThermalGuard guard({}, true, Log());
    EXPECT_EQ(guard.update(it.wanted, it.reading, it.own, std::nullopt).pause_reason, it.reason);
    EXPECT_EQ(guard.update(it.wanted, {}, it.own, std::nullopt).pause_reason, it.reason);
    const SensorReading cool{.celsius = 50, .junction_celsius = 99, .memory_celsius = 70};
    EXPECT_EQ(guard.update(it.wanted, cool, it.own, std::nullopt).pause_reason, "");
  }
}

TEST(Heat, APhonesBatteryKeepsItsOwnLimitWhateverTheChipsIs) {
  const RecordedLog log;
  const auto reason = [&](const GpuSettings& wanted, double chip, double battery) {
    return ThermalGuard({.guards_battery = true}, false, log.log())
        .update(wanted, {.celsius = chip}, {}, battery)
        .pause_reason;
  };
  EXPECT_EQ(reason({.pause_temp = 44}, 43, 43), "");
  EXPECT_EQ(reason({.pause_temp = 75, .temp_file = "chip"}, 75, 30),
            "the core has reached 75 C, and mining resumes at 68 C");
  EXPECT_EQ(reason({.pause_temp = 75, .temp_file = "chip"}, 60, 55),
            "the battery has reached 42 C, and mining resumes at 38 C");
  EXPECT_EQ(log.text(), "");
  EXPECT_EQ(reason({.pause_temp = 75}, 55, 55), "the battery has reached 42 C, and mining resumes at 38 C");
  EXPECT_TRUE(log.has("too hot for a battery"));
}

TEST(Heat, ALimitThatCannotActIsSaidOnce) {
  const RecordedLog log;
  ThermalGuard guard({.duty_cycle_when_blind = 50}, true, log.log());
  for (int update = 0; update < 2; ++update)
    EXPECT_EQ(guard.update({.memory_pause_temp = 90}, {}, {}, std::nullopt).duty_cycle, 50U);
  EXPECT_EQ(
      log.text(),
      "no temperature can be read, so the GPU cannot pause for heat; it mines with a duty cycle of 50%\n"
      "memory_pause_temp has no effect, because the driver does not report that temperature\n");
}

}  // namespace
}  // namespace sluice::test
