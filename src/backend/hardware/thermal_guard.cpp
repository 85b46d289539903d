#include "backend/hardware/thermal_guard.h"

#include <fmt/format.h>
#include <algorithm>
#include <cstdint>
#include <utility>

namespace sluice {
namespace {

// Android's defaults. The temperature is the battery's, which ages fast above 45 C.
constexpr std::uint32_t phone_pause_temp = 42;

}  // namespace

ThermalGuard::ThermalGuard(const Workshop& workshop, Card& gpu, const Battery* battery)
    : workshop_(workshop),
      gpu_(gpu),
      battery_(battery),
      ticker_(workshop.settings.devices.sensor_time, [this](const Stop&) { look(); }) {}

void ThermalGuard::look() {
  if (battery_ && !battery_->has_been_asked()) {
    return gpu_.set_care({}, {.duty_cycle = workshop_.settings.devices.defaults.duty_cycle_when_blind});
  }
  const JobPtr job = workshop_.board.current();
  const Algorithm* const algorithm = job ? job->algorithm : workshop_.settings.expected;
  const CardSettings wanted = workshop_.settings.devices.for_card(
      gpu_.device().identity, algorithm ? *algorithm : default_algorithm());
  const std::optional<BatteryState> battery = battery_ ? battery_->state() : std::nullopt;
  const Reading reading = read_sensors(wanted, battery);

  Rest rest = rest_for_heat(wanted, reading.celsius);
  if (rest.pause_reason.empty()) rest.pause_reason = reason_to_spare(battery);
  const std::string before = gpu_.rest().pause_reason;
  const std::string degrees = reading.celsius ? fmt::format(" ({:.0f} C)", *reading.celsius) : "";
  if (rest.pause_reason != before && !rest.pause_reason.empty())
    gpu_.log().warning("paused{}: {}", degrees, rest.pause_reason);
  if (rest.pause_reason != before && rest.pause_reason.empty()) gpu_.log().info("resumed{}", degrees);
  gpu_.set_care(reading, std::move(rest));
}

Reading ThermalGuard::read_sensors(const CardSettings& wanted, const std::optional<BatteryState>& battery) {
  const opencl::Device& device = gpu_.device();
  if (!sensor_ && device.identity.pci_address) {
    sensor_ = sensor_at(*device.identity.pci_address, device.vendor.starts_with("NVIDIA"));
  }
  Reading reading = sensor_ ? sensor_() : Reading{};
  if (wanted.temp_file) {
    reading.celsius = number_in(*wanted.temp_file);
    if (reading.celsius >= 1000.0) *reading.celsius /= 1000;
  } else if (workshop_.settings.devices.defaults.guards_battery && battery) {
    reading.celsius = battery->celsius;
  }
  return reading;
}

Rest ThermalGuard::rest_for_heat(const CardSettings& wanted, std::optional<double> celsius) {
  if (!wanted.pause_temp && !workshop_.settings.devices.defaults.guards_battery) return {};
  if (!celsius) {
    Rest rest{.duty_cycle =
                  wanted.duty_cycle.value_or(workshop_.settings.devices.defaults.duty_cycle_when_blind)};
    if (!is_blind_) {
      gpu_.log().warning(
          "no temperature can be read, so it cannot pause for heat; it mines with a duty cycle of {}%",
          rest.duty_cycle);
    }
    is_blind_ = true;
    is_hot_ = false;
    return rest;
  }
  if (std::exchange(is_blind_, false)) gpu_.log().info("the temperature can be read again");
  const std::uint32_t pause = wanted.pause_temp.value_or(phone_pause_temp);
  const std::uint32_t resume = std::min(wanted.resume_temp.value_or(pause - pause / 10), pause - 1);
  is_hot_ = is_hot_ ? *celsius > resume : *celsius >= pause;
  return {.pause_reason =
              is_hot_ ? fmt::format("it has reached {} C, and resumes at {} C", pause, resume) : ""};
}

std::string ThermalGuard::reason_to_spare(const std::optional<BatteryState>& battery) const {
  const std::uint32_t level = workshop_.settings.devices.pause_on_battery.value_or(
      workshop_.settings.devices.defaults.pause_on_battery);
  if (level == 0 || !battery || battery->is_plugged_in || battery->percent.value_or(0) > level) return "";
  return fmt::format("on battery{}. Plug in the charger, or give --mine-on-battery",
                     level < 100 ? fmt::format(", at {}% or less", level) : "");
}

}  // namespace sluice
