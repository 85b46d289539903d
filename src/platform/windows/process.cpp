#include "platform/process.h"

#include <uv.h>

#include <mmsystem.h>
#include <tlhelp32.h>

#include <csignal>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <thread>

#include "platform/condition.h"
#include "platform/native.h"

namespace sluice {
namespace {

HANDLE stop_event() {
  static const HANDLE event = CreateEventW(nullptr, TRUE, FALSE, nullptr);
  return event;
}

// Windows ends the process once it has its answer, so it gets none, and the GPUs can be given back.
[[noreturn]] void stop_and_stall() {
  SetEvent(stop_event());
  for (;;) Sleep(INFINITE);
}

BOOL WINAPI on_console_event(DWORD event) {
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) stop_and_stall();
  return SetEvent(stop_event());
}

LRESULT CALLBACK on_window_message(HWND window, UINT message, WPARAM first, LPARAM second) {
  if (message == WM_CLOSE || (message == WM_ENDSESSION && first != 0)) stop_and_stall();
  return DefWindowProcW(window, message, first, second);
}

// Only a window hears of a logoff, or of taskkill. This one is never shown.
void watch_session() {
  const WNDCLASSW kind{.lpfnWndProc = on_window_message, .lpszClassName = L"sluice"};
  RegisterClassW(&kind);
  if (!CreateWindowExW(0, kind.lpszClassName, L"sluice", 0, 0, 0, 0, 0, nullptr, nullptr, nullptr, nullptr))
    return;
  for (MSG message{}; GetMessageW(&message, nullptr, 0, 0) > 0;) DispatchMessageW(&message);
}

ULONGLONG start_time_of(HANDLE process) {
  FILETIME start_time{};
  FILETIME other{};
  GetProcessTimes(process, &start_time, &other, &other, &other);
  return ULONGLONG{start_time.dwHighDateTime} << 32 | start_time.dwLowDateTime;
}

// An orphan keeps its parent's number, which may have gone to another since. So a child must be the younger.
void kill_process_tree(DWORD number, ULONGLONG earliest, std::multimap<DWORD, DWORD>& children) {
  const HANDLE process = OpenProcess(PROCESS_TERMINATE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, number);
  if (!process) return;
  if (const ULONGLONG start_time = start_time_of(process); start_time >= earliest) {
    TerminateProcess(process, 1);
    while (auto child = children.extract(number)) kill_process_tree(child.mapped(), start_time, children);
  }
  CloseHandle(process);
}

}  // namespace

void prepare_process() {
  SetDefaultDllDirectories(LOAD_LIBRARY_SEARCH_SYSTEM32);
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);  // Nobody is there to close a dialog.
  timeBeginPeriod(1);                                            // Else each sleep takes 15.6 ms or more.
  // Windows 11 would ignore that for a process whose window is hidden. Older ones refuse this call.
  PROCESS_POWER_THROTTLING_STATE throttling{.Version = PROCESS_POWER_THROTTLING_CURRENT_VERSION,
                                            .ControlMask = PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION,
                                            .StateMask = 0};
  SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, &throttling, sizeof throttling);
  native::set_up_console();
  std::atexit(uv_library_shutdown);  // It joins its threads, as it does unasked elsewhere.
}

void survive_broken_pipes() {}  // They are mere errors here.

void release_process() {
  native::restore_console();
}

void go_into_background() {
  throw std::runtime_error("--background does not work on Windows. Let the Task Scheduler start sluice");
}

StopRequests::StopRequests() {
  SetConsoleCtrlHandler(on_console_event, TRUE);
  std::thread(watch_session).detach();
}

void StopRequests::wait() const {
  WaitForSingleObject(stop_event(), INFINITE);
}

void StopRequests::wake() const {
  SetEvent(stop_event());
}

void open_syslog() {
  throw std::runtime_error("--syslog does not work on Windows. Use --log-file");
}

void write_to_syslog(Severity /*severity*/, const std::string& /*line*/) {
  open_syslog();
}

unsigned native::spawn_flags() {
  return UV_PROCESS_WINDOWS_HIDE_CONSOLE;
}

void native::kill_with_children(int process) {
  std::multimap<DWORD, DWORD> children;
  const HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  PROCESSENTRY32W each{.dwSize = sizeof each};
  for (BOOL found = Process32FirstW(all, &each); found; found = Process32NextW(all, &each))
    children.emplace(each.th32ParentProcessID, each.th32ProcessID);
  CloseHandle(all);
  kill_process_tree(static_cast<DWORD>(process), 0, children);
}

void native::raise_signal_of_key(char key) {
  if (key == '\x03') SetEvent(stop_event());
}

void native::watch_for_crashes() {
  SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* /*cause*/) -> LONG {
    CrashNote::write_all_notes();
    return EXCEPTION_EXECUTE_HANDLER;
  });
  std::signal(SIGABRT, [](int /*number*/) { CrashNote::write_all_notes(); });
}

void native::create_while_crashing(const std::filesystem::path& path) {
  CloseHandle(
      CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr));
}

// Windows is told how long to wait, and not until when, so the standard one serves.
Condition::Condition() = default;

void Condition::wait_once(Lock& lock, SteadyClock::time_point end) {
  std::condition_variable::wait_until(lock, end);
}

}  // namespace sluice
