// The one list of a GPU's sensors, from which the report, the JSON and the metrics are made.
#pragma once

#include <fmt/format.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "backend/hardware/reading.h"

namespace sluice {

struct Sensor {
  std::optional<double> SensorReading::*value;
  std::string_view name;
  std::string_view unit;    // As it follows a number.
  std::string_view column;  // In the tables of GPUs. Neighbours may share one, and an empty one is left out.
  std::string_view json_key;
  std::string_view metric;
  double metric_scale = 1;

  // Empty if the sensor cannot be read.
  std::string text(const SensorReading& reading, bool has_unit = true) const {
    return reading.*value ? fmt::format("{:.0f}{}", *(reading.*value), has_unit ? unit : "") : "";
  }
};

constexpr auto gpu_sensors = std::to_array<Sensor>({
    {&SensorReading::celsius, "core temperature", " C", "core", "temperature", "temperature_celsius"},
    {&SensorReading::junction_celsius, "hot spot temperature", " C", "", "junction_temperature",
     "junction_temperature_celsius"},
    {&SensorReading::memory_celsius, "VRAM temperature", " C", "VRAM", "mem_temperature",
     "memory_temperature_celsius"},
    {&SensorReading::fan_percent, "fan setting", "%", "fan", "fan", "fan_percent"},
    {&SensorReading::fan_rpm, "fan speed", " rpm", "rpm", "rpm", "fan_rpm"},
    {&SensorReading::core_mhz, "core clock", " MHz", "MHz", "clock", "core_clock_hertz", 1e6},
    {&SensorReading::memory_mhz, "memory clock", " MHz", "MHz", "mem_clock", "memory_clock_hertz", 1e6},
    {&SensorReading::watts, "power draw", " W", "power", "power", "power_watts"},
    {&SensorReading::power_limit, "power limit", " W", "", "power_limit", "power_limit_watts"},
    {&SensorReading::load_percent, "load", "%", "", "load", "load_percent"},
    {&SensorReading::battery_percent, "battery charge", "%", "battery", "battery", "battery_percent"},
});

}  // namespace sluice
