// This process, as the system sees it: its start, its threads, its stop signals and its crashes.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <string>

namespace sluice {

// The first thing that the program does. From here on, a closed standard stream, a reader that has gone and a
// file past its size limit give errors and end nothing.
void prepare_process();

// The part of that which a thread with sockets needs, in a test too.
void survive_broken_pipes();

// On every way out. It leaves the terminal as it was found.
void release_process();

// After an error: where the window would vanish with the program, as after a double click, it waits for a
// key.
void wait_to_be_read();

// Before any thread starts, since none would survive it. Throws runtime_error.
void go_into_background();

// The system's requests to stop: Ctrl+C, a service manager's, or a terminal that closes. It must be made
// before any other thread.
class StopRequests {
 public:
  StopRequests();
  void wait() const;  // For a request or for wake().
  void wake() const;

 private:
  [[maybe_unused]] bool outlives_terminal_ = false;  // As nohup asks.
};

enum class Severity { info, warning, error };

// Throws runtime_error where the system has no syslog.
void open_syslog();
void write_to_syslog(Severity severity, const std::string& line);

// If the process crashes while this lives, the file is made, empty, in its existing folder. A kill or a power
// cut makes none. Any thread may hold one; past 64 at a time, they do nothing.
class CrashNote {
 public:
  explicit CrashNote(std::filesystem::path path);
  ~CrashNote();
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;

  // For the handler of a crash.
  static void leave_all();

 private:
  std::filesystem::path path_;
  std::atomic<const std::filesystem::path*>* slot_ = nullptr;
};

// Waits for `work`, and throws what it throws. Android and Windows give a thread only 1 or 2 MiB, which a
// compiler may pass.
void run_on_large_stack(const std::function<void()>& work);

}  // namespace sluice
