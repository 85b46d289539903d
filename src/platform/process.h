// This process, as the system sees it.
#pragma once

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

}  // namespace sluice
