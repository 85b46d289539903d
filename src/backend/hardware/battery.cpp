#include "backend/hardware/battery.h"

#include <filesystem>
#include <string>
#include "backend/hardware/sensors.h"
#include "base/json.h"
#include "base/text.h"
#include "platform/files.h"
#include "platform/folders.h"
#include "platform/programs.h"

namespace sluice {
namespace {

std::optional<BatteryState> read_sysfs() {
  for (const std::filesystem::path& supply : list_folder(system_path("/sys/class/power_supply"))) {
    const auto word = [&](const char* name) {
      return std::string(trim(read_file(supply / name).value_or("")));
    };
    // The scope "Device" marks the battery of a mouse or the like.
    if (word("type") != "Battery" || word("scope") == "Device" || word("status").empty()) continue;
    return BatteryState{word("status") != "Discharging", number_in(supply / "capacity"),
                        number_in(supply / "temp", 0.1)};
  }
  return std::nullopt;
}

}  // namespace

Battery::Battery(Seconds sensor_time, bool has_termux, Log log)
    : log_(std::move(log)),
      sensor_time_(sensor_time),
      has_termux_(has_termux),
      ticker_(sensor_time, [this](const Stop& stop) { poll(stop); }) {}

bool Battery::has_been_asked() const {
  const std::scoped_lock lock(mutex_);
  return has_been_asked_;
}

std::optional<BatteryState> Battery::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

void Battery::poll(const Stop& stop) {
  if (Clock::now() < next_poll_) return;
  std::optional<BatteryState> state = read_sysfs();
  if (has_termux_ && !(state && state->celsius)) {
    if (const auto answer = ask_termux(stop)) state = answer;
  }
  const std::scoped_lock lock(mutex_);
  if (!state && (state_ || !has_been_asked_) && !stop.requested()) {
    log_.warning("the battery cannot be read, so mining will not pause for it{}",
                 has_termux_ ? ". Install the Termux:API app, and run: pkg install termux-api" : "");
  }
  has_been_asked_ = true;
  state_ = state;
}

// Each question wakes an app, and without that app it hangs.
std::optional<BatteryState> Battery::ask_termux(const Stop& stop) {
  const ProgramResult answer =
      run_program({.program = "termux-battery-status", .limit = Seconds{5}, .is_unwanted = [&] {
                     return stop.requested();
                   }});
  next_poll_ = after(sensor_time_ * (answer.failure.empty() ? 10 : 60));
  try {
    const Json status = Json::parse(answer.failure.empty() ? answer.output : "");
    if (!status["plugged"].string()) return std::nullopt;
    return BatteryState{status["plugged"].string() != "UNPLUGGED", status["percentage"].number(),
                        status["temperature"].number()};
  } catch (const JsonError&) {
    return std::nullopt;
  }
}

}  // namespace sluice
