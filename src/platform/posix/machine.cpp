#include "platform/machine.h"

#include <cstdlib>
#include <fstream>
#include <system_error>

#include "platform/folders.h"
#include "platform/native.h"

namespace sluice {

bool native::is_android() {
#ifdef __ANDROID__
  return true;
#else
  // A Linux program may run inside Android too. The variable alone is also set by Android's tools on a PC.
  std::error_code ignored;
  return std::getenv("ANDROID_ROOT") &&
         std::filesystem::exists(system_path("/system/bin/app_process"), ignored);
#endif
}

Defaults system_defaults() {
  if (!native::is_android()) return {};
  return {.launch_time = std::chrono::milliseconds(50),
          .guards_battery = true,
          .duty_cycle_when_blind = 50,
          .pause_on_battery = 100,
          .needs_wake_lock = true,
          .has_battery_program = true};
}

std::optional<std::uint64_t> available_memory() {
  std::ifstream file(system_path("/proc/meminfo"));
  std::uint64_t kibibytes = 0;
  for (std::string word; file >> word;) {
    if (word == "MemAvailable:" && file >> kibibytes) return kibibytes * 1024;
  }
  return std::nullopt;
}

std::tm local_time(std::time_t time) {
  std::tm parts{};
  localtime_r(&time, &parts);
  return parts;
}

void keep_awake(bool /*wanted*/) {}

}  // namespace sluice
