#include "platform/machine.h"

#include <uv.h>

namespace sluice {
namespace {

class LastInputClock : public IdleClock {
 public:
  const char* source() const override { return "Windows"; }

  Time idle_time() override {
    LASTINPUTINFO input{.cbSize = sizeof input};
    if (!GetLastInputInfo(&input)) return std::nullopt;
    const DWORD milliseconds = GetTickCount() - input.dwTime;  // Both wrap after 49 days.
    return std::chrono::milliseconds(milliseconds);
  }
};

}  // namespace

// Windows resets a GPU that does not yield within 2 s, and stops the machine at the sixth reset in a minute.
Defaults system_defaults() {
  return {.longest_launch = std::chrono::milliseconds(500),
          .rest_after_reset = std::chrono::seconds(15),
          .imported_power_is_percent = true,
          .shell_quote = '"',
          .escaped_shell_quote = R"("")"};
}

std::optional<std::uint64_t> available_memory() {
  return uv_get_free_memory();
}

std::tm local_time(std::time_t time) {
  std::tm parts{};
  localtime_s(&parts, &time);
  return parts;
}

void keep_awake(bool wanted) {
  SetThreadExecutionState(ES_CONTINUOUS | (wanted ? ES_SYSTEM_REQUIRED : 0));
}

std::unique_ptr<IdleClock> open_idle_clock() {
  // Services run in session 0, which no input ever reaches.
  DWORD session = 0;
  if (!ProcessIdToSessionId(GetCurrentProcessId(), &session) || session == 0) return nullptr;
  return std::make_unique<LastInputClock>();
}

}  // namespace sluice
