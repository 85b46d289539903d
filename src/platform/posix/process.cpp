#include "platform/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <syslog.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <initializer_list>
#include <string_view>
#include <system_error>

#include "platform/condition.h"
#include "platform/native.h"
#include "platform/terminal.h"

namespace sluice {
namespace {

sigset_t signal_set(std::initializer_list<int> numbers) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : numbers) sigaddset(&signals, number);
  return signals;
}

// Threads inherit the mask. To ignore a signal would not do: a driver's compiler installs its own handlers.
void block_signals(std::initializer_list<int> numbers) {
  const sigset_t signals = signal_set(numbers);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

bool is_ignored(int number) {
  struct sigaction action {};
  return sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

// What each signal did before it was first watched: a sanitizer may have its own handler.
const struct sigaction& first_action(int number) {
  static const auto actions = [] {
    std::array<struct sigaction, NSIG> all{};
    for (const int each : crash_signals) sigaction(each, nullptr, &all[static_cast<std::size_t>(each)]);
    return all;
  }();
  return actions[static_cast<std::size_t>(number)];
}

void on_crash(int number, siginfo_t* cause, void* /*context*/) {
  CrashNote::write_all_notes();
  sigaction(number, &first_action(number), nullptr);
  // A fault comes again by itself.
  if (cause->si_code <= 0 || number == SIGTRAP) raise(number);
}

}  // namespace

void prepare_process() {
  // Else the next file or socket would get the stream's number. Opened for reading, it still takes no output.
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  block_signals({SIGXFSZ, SIGUSR1, SIGUSR2});
  survive_broken_pipes();
#ifdef __GLIBC__
  // Else this rises with each large block that is freed, and every thread's heap comes to keep a light cache.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
#endif
}

void survive_broken_pipes() {
  block_signals({SIGPIPE});
}

void release_process() {
  if (native::owns_terminal()) uv_tty_reset_mode();
}

void wait_to_be_read() {}

void go_into_background() {
  if (daemon(1, 0) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot go into the background");
}

StopRequests::StopRequests() : outlives_terminal_(is_ignored(SIGHUP)) {
  // Nor is a job in the background to be stopped for touching the terminal.
  block_signals({SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGTTIN, SIGTTOU});
}

void StopRequests::wait() const {
  sigset_t signals = signal_set({SIGINT, SIGTERM, SIGQUIT, SIGXCPU});
  if (!outlives_terminal_) sigaddset(&signals, SIGHUP);
  int number = 0;
  sigwait(&signals, &number);
}

void StopRequests::wake() const {
  kill(getpid(), SIGTERM);
}

void open_syslog() {
  openlog("sluice", LOG_PID, LOG_USER);
}

void write_to_syslog(Severity severity, const std::string& line) {
  const int priority = severity == Severity::error     ? LOG_ERR
                       : severity == Severity::warning ? LOG_WARNING
                                                       : LOG_INFO;
  syslog(priority, "%s", line.c_str());
}

bool shows_colours(std::FILE* stream) {
  const char* const kind = std::getenv("TERM");
  return is_terminal(stream) && kind && std::string_view(kind) != "dumb";
}

std::optional<TerminalSize> terminal_size() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return std::nullopt;
  return size.ws_col > 0 && size.ws_row > 0 ? TerminalSize{size.ws_col, size.ws_row} : TerminalSize{};
}

unsigned native::spawn_flags() {
  return UV_PROCESS_DETACHED;  // A process group of its own.
}

void native::kill_with_children(int process) {
  kill(-process, SIGKILL);
}

bool native::owns_terminal() {
  return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

void native::raise_signal_of_key(char key) {
  kill(0, key == '\x03' ? SIGINT : key == '\x1a' ? SIGTSTP : SIGQUIT);
}

// Each time anew, since a driver's compiler installs its own handlers.
void native::watch_for_crashes() {
  first_action(SIGSEGV);
  struct sigaction action {};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : crash_signals) sigaction(number, &action, nullptr);
}

void native::create_while_crashing(const std::filesystem::path& path) {
  close(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0644));
}

Condition::Condition() {
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);  // The steady clock.
  pthread_cond_destroy(native_handle());
  pthread_cond_init(native_handle(), &attributes);
  pthread_condattr_destroy(&attributes);
}

void Condition::wait_once(Lock& lock, SteadyClock::time_point end) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(end);
  timespec time{};
  time.tv_sec = static_cast<std::time_t>(seconds.time_since_epoch().count());
  time.tv_nsec = static_cast<long>(std::chrono::nanoseconds(end - seconds).count());
  pthread_cond_timedwait(native_handle(), lock.mutex()->native_handle(), &time);
}

}  // namespace sluice
