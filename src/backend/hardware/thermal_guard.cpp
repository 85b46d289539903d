#include "backend/hardware/thermal_guard.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace sluice {
namespace {

// For a GPU that names no limit of its own.
constexpr std::uint32_t default_core_limit = 90;
constexpr std::uint32_t default_junction_limit = 110;
constexpr std::uint32_t default_memory_limit = 105;

constexpr std::uint32_t default_battery_limit = 42;
constexpr std::uint32_t highest_battery_limit = 45;  // Above it, a battery ages fast.

// Drivers write 0, 511 or -273 for "none".
std::uint32_t plausible_limit_or(std::optional<double> own, std::uint32_t usual) {
  return own >= 60.0 && own <= 125.0 ? static_cast<std::uint32_t>(*own) : usual;
}

}  // namespace

void ThermalGuard::Limit::update(std::optional<double> celsius, std::uint32_t pause,
                                 std::optional<std::uint32_t> resume) {
  if (!celsius) return;
  const std::uint32_t cool = std::min(resume.value_or(pause - pause / 10), pause - 1);
  const bool is_hot = reason_.empty() ? *celsius >= pause : *celsius > cool;
  reason_ =
      is_hot ? fmt::format("{} has reached {} C, and mining resumes at {} C", subject_, pause, cool) : "";
}

ThermalGuard::ThermalGuard(const Defaults& defaults, bool has_sensors, Log log)
    : defaults_(defaults), has_sensors_(has_sensors), log_(std::move(log)) {}

ThrottleState ThermalGuard::update(const GpuSettings& wanted, const SensorReading& reading,
                                   const SensorTemperatures& own, std::optional<double> battery_celsius) {
  if (defaults_.guards_battery) check_battery(wanted, battery_celsius);
  const std::uint32_t core_limit =
      plausible_limit_or(wanted.temp_file ? std::nullopt : own.core, default_core_limit);
  core_.update(reading.celsius, wanted.pause_temp.value_or(core_limit), wanted.resume_temp);
  junction_.update(
      reading.junction_celsius,
      wanted.junction_pause_temp.value_or(plausible_limit_or(own.junction, default_junction_limit)),
      std::nullopt);
  memory_.update(reading.memory_celsius,
                 wanted.memory_pause_temp.value_or(plausible_limit_or(own.memory, default_memory_limit)),
                 wanted.memory_resume_temp);

  ThrottleState throttle{
      .duty_cycle = wanted.duty_cycle.value_or(reading.celsius ? 100 : defaults_.duty_cycle_when_blind)};
  for (const Limit* limit : {&battery_, &core_, &junction_, &memory_}) {
    if (throttle.pause_reason.empty()) throttle.pause_reason = limit->reason();
  }
  warn_of_missing_sensors(wanted, reading, throttle);
  return throttle;
}

// A limit that suits a chip must not become the battery's.
void ThermalGuard::check_battery(const GpuSettings& wanted, std::optional<double> celsius) {
  const std::uint32_t asked = wanted.pause_temp.value_or(default_battery_limit);
  if (!wanted.temp_file && asked <= highest_battery_limit)
    return battery_.update(celsius, asked, wanted.resume_temp);
  if (!wanted.temp_file && !std::exchange(has_warned_of_battery_limit_, true)) {
    log_.warning("pause_temp: {} C is too hot for a battery, whose limit stays {} C and can be {} C at most",
                 asked, default_battery_limit, highest_battery_limit);
  }
  battery_.update(celsius, default_battery_limit, std::nullopt);
}

void ThermalGuard::warn_of_missing_sensors(const GpuSettings& wanted, const SensorReading& reading,
                                           const ThrottleState& throttle) {
  const bool is_expected = has_sensors_ || defaults_.guards_battery || wanted.pause_temp || wanted.temp_file;
  const bool lacked_sensor = std::exchange(lacks_core_sensor_, is_expected && !reading.celsius);
  if (lacks_core_sensor_ && !lacked_sensor && !throttle.pause_reason.empty()) {
    log_.warning("no temperature can be read, so the GPU stays paused until one can");
  } else if (lacks_core_sensor_ && !lacked_sensor) {
    log_.warning(
        "no temperature can be read, so the GPU cannot pause for heat; it mines with a duty cycle of {}%",
        throttle.duty_cycle);
  } else if (lacked_sensor && reading.celsius) {
    log_.info("the temperature can be read again");
  }
  const auto check_sensor = [&](const char* key, bool is_missing, bool& was_missing) {
    if (!std::exchange(was_missing, is_missing) && is_missing)
      log_.warning("{} has no effect, because the driver does not report that temperature", key);
  };
  check_sensor("memory_pause_temp", wanted.memory_pause_temp && !reading.memory_celsius,
               lacks_memory_sensor_);
  check_sensor("junction_pause_temp", wanted.junction_pause_temp && !reading.junction_celsius,
               lacks_junction_sensor_);
}

}  // namespace sluice
