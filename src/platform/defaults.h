#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

namespace sluice {

// What the kind of machine changes about mining. As they stand here, these are a Linux PC's.
struct Defaults {
  // In place of the usual launch time, where the GPU also draws a small screen.
  std::optional<std::chrono::duration<double>> launch_time;
  // What no setting may pass, where the system resets a GPU that stays busy.
  std::optional<std::chrono::duration<double>> longest_launch;
  // The battery lies against the GPU, so it is always watched, and its temperature stands for the GPU's.
  bool guards_battery = false;
  std::uint32_t duty_cycle_when_blind = 100;  // With no temperature to go by.
  std::uint32_t pause_on_battery = 0;
  bool has_termux = false;  // Its programs read the battery and hold the wake lock.
  // The least wait before a GPU that has failed is tried again.
  std::chrono::seconds rest_after_reset{0};
  std::string_view program_suffix;  // Of a program's file name.

  bool operator==(const Defaults&) const = default;
};

Defaults system_defaults();

}  // namespace sluice
