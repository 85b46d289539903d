#include "backend/hardware/battery.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "backend/hardware/sysfs.h"
#include "base/json.h"
#include "platform/folders.h"
#include "platform/programs.h"

namespace sluice {

std::optional<BatteryState> read_power_supplies() {
  std::optional<BatteryState> state;
  std::optional<bool> has_live_charger;
  double charge = 0;
  double capacity = 0;
  for (const std::filesystem::path& supply : list_folder(system_path("/sys/class/power_supply"))) {
    if (read_trimmed(supply / "scope") == "Device") continue;  // A mouse or the like.
    if (read_trimmed(supply / "type") != "Battery") {
      const auto online = read_number(supply / "online");
      if (online) has_live_charger = has_live_charger.value_or(false) || *online != 0;
      continue;
    }
    const std::string status = read_trimmed(supply / "status");
    if (status.empty() || read_number(supply / "present") == 0.0) continue;
    if (!state) state = BatteryState{};
    state->is_plugged_in &= status != "Discharging";
    state->celsius = std::max(state->celsius, read_number(supply / "temp", 0.1));
    if (const auto percent = read_number(supply / "capacity")) {
      const double size =
          read_number(supply / "energy_full").value_or(read_number(supply / "charge_full").value_or(1));
      charge += *percent * size;
      capacity += size;
    }
  }
  if (state && has_live_charger) state->is_plugged_in = *has_live_charger;
  if (state && capacity > 0) state->percent = charge / capacity;
  return state;
}

std::optional<BatteryState> ask_termux_for_battery(const Stop& stop) {
  const ProgramResult answer =
      run_program({.program = "termux-battery-status", .limit = Seconds{5}, .is_unwanted = [&] {
                     return stop.requested();
                   }});
  try {
    const Json status = Json::parse(answer.output);
    if (!status["plugged"].string()) return std::nullopt;
    return BatteryState{status["plugged"].string() != "UNPLUGGED", status["percentage"].number(),
                        status["temperature"].number()};
  } catch (const JsonError&) {
    return std::nullopt;
  }
}

std::string BatteryGuard::update(const std::optional<BatteryState>& battery, std::uint32_t level,
                                 bool keeps_reserve) {
  constexpr double reserve = 15;
  constexpr double recharged = 20;
  if (battery) is_below_level_ = !battery->is_plugged_in && battery->percent.value_or(0) <= level;
  if (battery && battery->percent) {
    is_in_reserve_ = is_in_reserve_ ? *battery->percent < recharged : *battery->percent <= reserve;
  }
  if (keeps_reserve && is_in_reserve_) {
    return fmt::format("the battery has fallen to {}% or less, and mining resumes at {}%", reserve,
                       recharged);
  }
  if (level == 0 || !is_below_level_) return "";
  return fmt::format("on battery{}. Plug in the charger, or give --mine-on-battery",
                     level < 100 ? fmt::format(", at {}% or less", level) : "");
}

}  // namespace sluice
