#include "platform/idle.h"

#include <windows.h>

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

std::unique_ptr<IdleClock> open_idle_clock() {
  // Services run in session 0, which no input ever reaches.
  DWORD session = 0;
  if (!ProcessIdToSessionId(GetCurrentProcessId(), &session) || session == 0) return nullptr;
  return std::make_unique<LastInputClock>();
}

}  // namespace sluice
