#include "base/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <array>
#include <csignal>
#include "base/descriptor.h"

namespace sluice {
namespace {

constexpr std::size_t longest_output = 64 << 10;

// Android has no posix_spawn before API 28.
[[noreturn]] void become(const char* program, int output) {
  setpgid(0, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  const int nowhere = open("/dev/null", O_RDWR);
  dup2(nowhere, STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  execlp(program, program, nullptr);
  _exit(127);
}

}  // namespace

std::optional<std::string> output_of(const char* program, Seconds limit, const Stop& stop) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return std::nullopt;
  const Descriptor reader(ends[0]);
  Descriptor writer(ends[1]);
  const pid_t child = fork();
  if (child < 0) return std::nullopt;
  if (child == 0) become(program, writer.get());
  setpgid(child, child);
  writer.close();

  std::string output;
  siginfo_t ended{};
  for (const auto deadline = after(limit); Clock::now() < deadline && output.size() < longest_output;) {
    // It is reaped only after the kill, so that its number cannot have gone to another process.
    waitid(P_PID, static_cast<id_t>(child), &ended, WEXITED | WNOHANG | WNOWAIT);
    pollfd ready{.fd = reader.get(), .events = POLLIN};
    std::array<char, 4096> bytes{};
    const ssize_t count = poll(&ready, 1, 0) > 0 ? read(reader.get(), bytes.data(), bytes.size()) : 0;
    if (count > 0) {
      output.append(bytes.data(), static_cast<std::size_t>(count));
    } else if (ended.si_pid != 0 || stop.wait_for(Seconds{0.02})) {
      break;
    }
  }
  kill(-child, SIGKILL);
  waitpid(child, nullptr, 0);
  return ended.si_code == CLD_EXITED && ended.si_status == 0 ? std::optional(output) : std::nullopt;
}

}  // namespace sluice
