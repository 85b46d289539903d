#include "platform/idle.h"

#include <windows.h>

#include "platform/library.h"

namespace sluice {
namespace {

class LastInputClock : public IdleClock {
 public:
  using Query = BOOL WINAPI(LASTINPUTINFO*);

  explicit LastInputClock(Query* query) : query_(query) {}

  const char* source() const override { return "Windows"; }

  Time idle_time() override {
    LASTINPUTINFO input{.cbSize = sizeof input};
    if (!query_(&input)) return std::nullopt;
    const DWORD milliseconds = GetTickCount() - input.dwTime;  // Both wrap after 49 days.
    return std::chrono::milliseconds(milliseconds);
  }

 private:
  Query* query_;
};

}  // namespace

std::unique_ptr<IdleClock> open_idle_clock() {
  // Services run in session 0, which no input ever reaches.
  DWORD session = 0;
  if (!ProcessIdToSessionId(GetCurrentProcessId(), &session) || session == 0) return nullptr;
  // Not linked, since a program that has it loaded hears of no logoff.
  const auto library = Library::first_of({"user32.dll"});
  auto* const query = library ? library->function<LastInputClock::Query>("GetLastInputInfo") : nullptr;
  return query ? std::make_unique<LastInputClock>(query) : nullptr;
}

}  // namespace sluice
