#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace sluice {

// What a GPU's sensors say. What is unset is unknown.
struct SensorReading {
  std::optional<double> celsius;
  std::optional<double> junction_celsius;  // The chip's hot spot.
  std::optional<double> memory_celsius;
  std::optional<double> watts;
  std::optional<double> power_limit;  // Watts.
  std::optional<double> fan_percent;
  std::optional<double> fan_rpm;
  std::optional<double> core_mhz;
  std::optional<double> memory_mhz;
  std::optional<double> load_percent;
  std::optional<double> battery_percent;  // The machine's charge, where it is watched.
  std::string slowed;                     // Why the driver throttles the GPU, if it does.
};

// How much a GPU may work.
struct ThrottleState {
  std::string pause_reason;        // Empty: it may mine.
  std::uint32_t duty_cycle = 100;  // The percentage of time that it may work.
};

}  // namespace sluice
