#include <csignal>

#include "platform/crash_note.h"
#include "platform/native.h"

namespace sluice {

void native::watch_for_crashes() {
  SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* /*cause*/) -> LONG {
    CrashNote::leave_all();
    return EXCEPTION_EXECUTE_HANDLER;
  });
  std::signal(SIGABRT, [](int /*number*/) { CrashNote::leave_all(); });
}

void native::create_while_crashing(const std::filesystem::path& path) {
  CloseHandle(
      CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr));
}

}  // namespace sluice
