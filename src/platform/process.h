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

// The part of prepare_process() that a thread with sockets needs. Tests need it too.
void survive_broken_pipes();

// Restores the terminal. Every way out of the program must call this.
void release_process();

// Waits for a key if the console window would vanish with the program, as after a double click. That lets the
// user read an error.
void wait_to_be_read();

// Call this before any thread starts, since no thread survives the fork. Throws runtime_error.
void go_into_background();

// The system's requests to stop: Ctrl+C, a service manager's, or a terminal that closes. Create this object
// before any other thread starts.
class StopRequests {
 public:
  StopRequests();
  void wait() const;  // For a request or for wake().
  void wake() const;

 private:
  [[maybe_unused]] bool outlives_terminal_ = false;  // True under nohup.
};

enum class Severity { info, warning, error };

// Throws runtime_error where the system has no syslog.
void open_syslog();
void write_to_syslog(Severity severity, const std::string& line);

// If the process crashes while this object lives, an empty file is created at `path`, whose folder must
// exist. A kill or a power cut creates none. Any thread may hold a note. Notes beyond 64 at a time do
// nothing.
class CrashNote {
 public:
  explicit CrashNote(std::filesystem::path path);
  ~CrashNote();
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;

  // Only the crash handler calls this.
  static void write_all_notes();

 private:
  std::filesystem::path path_;
  std::atomic<const std::filesystem::path*>* slot_ = nullptr;
};

// Runs `work` on a thread with a large stack, waits for it, and throws what it throws. Android and Windows
// give a thread only 1 or 2 MiB, which a driver's compiler may overflow.
void run_on_large_stack(const std::function<void()>& work);

}  // namespace sluice
