#include "base/stop.h"

namespace sluice {

Stop::Watch::Watch(const Stop& stop, std::function<void()> on_stop) : stop_(stop) {
  const std::scoped_lock lock(stop_.mutex_);
  if (stop_.requested_) on_stop();
  entry_ = stop_.watchers_.insert(stop_.watchers_.end(), std::move(on_stop));
}

Stop::Watch::~Watch() {
  const std::scoped_lock lock(stop_.mutex_);
  stop_.watchers_.erase(entry_);
}

void Stop::request() {
  const std::scoped_lock lock(mutex_);
  if (requested_) return;
  requested_ = true;
  for (const auto& watcher : watchers_) watcher();
  changed_.notify_all();
}

bool Stop::requested() const {
  const std::scoped_lock lock(mutex_);
  return requested_;
}

bool Stop::wait_for(Seconds time) const {
  std::unique_lock lock(mutex_);
  return changed_.wait_until(lock, after(time), [this] { return requested_; });
}

void Stop::sleep(Seconds time) const {
  if (wait_for(time)) throw Interrupted();
}

}  // namespace sluice
