#include "app/shutdown.h"

#include <cstdlib>

namespace sluice {
namespace {

constexpr Seconds deadline{3.5};

}  // namespace

Shutdown::Shutdown(int gpu_failure_status)
    : gpu_failure_status_(static_cast<ExitStatus>(gpu_failure_status)), watcher_([this] { watch(); }) {}

Shutdown::~Shutdown() {
  requests_.wake();
  finished_.request();
  watcher_.join();
}

void Shutdown::begin(ExitStatus status) {
  status_ = reported(status);
  requests_.wake();
}

void Shutdown::watch() {
  requests_.wait();
  stop_.request();
  if (finished_.wait_for(deadline)) return;
  release_process();
  std::_Exit(static_cast<int>(status_.load()));
}

}  // namespace sluice
