#include "app/shutdown.h"

#include <cstdlib>

namespace sluice {
namespace {

constexpr Seconds deadline{3.5};

}  // namespace

Shutdown::Shutdown() : watcher_([this] { watch(); }) {}

Shutdown::~Shutdown() {
  requests_.wake();
  finished_.request();
  watcher_.join();
}

void Shutdown::begin(ExitStatus status) {
  status_ = status;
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
