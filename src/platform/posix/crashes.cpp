#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "platform/crash_note.h"
#include "platform/native.h"

namespace sluice {
namespace {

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
  CrashNote::leave_all();
  sigaction(number, &first_action(number), nullptr);
  // A fault comes again by itself.
  if (cause->si_code <= 0 || number == SIGTRAP) raise(number);
}

}  // namespace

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

}  // namespace sluice
