#include "app/shutdown.h"

#include <pthread.h>

#include <csignal>
#include <cstdlib>

namespace sluice {
namespace {

constexpr Seconds deadline{3.5};

sigset_t stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

}  // namespace

Shutdown::Shutdown() {
  std::signal(SIGPIPE, SIG_IGN);
  // Threads inherit the mask, so the handlers that a driver's compiler installs never see these.
  const sigset_t signals = stop_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  watcher_ = std::thread([this] { watch(); });
}

Shutdown::~Shutdown() {
  wake();
  finished_.request();
  watcher_.join();
}

void Shutdown::begin(ExitStatus status) {
  status_ = status;
  wake();
}

void Shutdown::wake() {
  pthread_kill(watcher_.native_handle(), SIGINT);
}

void Shutdown::watch() {
  const sigset_t signals = stop_signals();
  int number = 0;
  sigwait(&signals, &number);
  stop_.request();
  if (!finished_.wait_for(deadline)) std::_Exit(static_cast<int>(status_.load()));
}

}  // namespace sluice
