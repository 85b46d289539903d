// Facts about this machine, and the defaults that follow from its kind.
#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace sluice {

std::string host_name();
double seconds_since_boot();

// The RAM that can be had without swapping, in bytes.
std::optional<std::uint64_t> available_memory();

std::tm local_time(std::time_t time);

// Keeps Windows from sleeping, as it would once keyboard and mouse are idle. Always call this from the same
// thread.
void keep_awake(bool wanted);

// The defaults that depend on the kind of machine. The values here are those of a Linux PC.
struct Defaults {
  // Replaces the usual length of a kernel launch, where the GPU also draws a phone's screen.
  std::optional<std::chrono::duration<double>> launch_time;
  // The upper limit for a launch, where the system resets a GPU that stays busy.
  std::optional<std::chrono::duration<double>> longest_launch;
  // The battery lies against the GPU, so it is always watched, and its temperature stands for the GPU's.
  bool guards_battery = false;
  std::uint32_t duty_cycle_when_blind = 100;  // In percent, while no temperature can be read.
  std::uint32_t pause_on_battery = 0;
  bool needs_wake_lock = false;      // Without termux-wake-lock, the machine sleeps when its screen goes off.
  bool has_battery_program = false;  // termux-battery-status answers where /sys is denied.
  // The least wait before a GPU that has failed is tried again.
  std::chrono::seconds rest_after_reset{0};
  bool imported_power_is_percent =
      false;                // Some other miners take a power limit in percent here, not in watts.
  char shell_quote = '\'';  // Quotes a word in a command line that sluice suggests.
  std::string_view escaped_shell_quote = R"('\'')";

  bool operator==(const Defaults&) const = default;
};

Defaults system_defaults();

// Tells how long nobody has touched the keyboard or mouse.
class IdleClock {
 public:
  using Time = std::optional<std::chrono::duration<double>>;

  virtual ~IdleClock() = default;
  virtual const char* source() const = 0;
  virtual Time idle_time() = 0;  // Nothing once the source has gone.
};

// The best source of the idle time that answers, or null if none does.
std::unique_ptr<IdleClock> open_idle_clock();

}  // namespace sluice
