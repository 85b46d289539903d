#pragma once

#include <functional>
#include <list>
#include <mutex>

#include "base/clock.h"
#include "platform/condition.h"

namespace sluice {

// Thrown to abandon long work that is no longer wanted.
struct Interrupted : std::exception {};

// A request to stop, for any number of threads. (libc++ has no std::stop_token yet.)
class Stop {
 public:
  // While a watch lives, it calls `on_stop` when the stop is requested, or at once if it already was.
  class Watch {
   public:
    Watch(const Stop& stop, std::function<void()> on_stop);
    ~Watch();
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;

   private:
    const Stop& stop_;
    std::list<std::function<void()>>::iterator entry_;
  };

  void request();
  bool requested() const;

  // Sleeps. Returns true, early, if the stop is requested.
  bool wait_for(Seconds time) const;

  // Sleeps. Throws Interrupted if the stop is requested.
  void sleep(Seconds time) const;

 private:
  mutable std::mutex mutex_;
  mutable Condition changed_;
  bool requested_ = false;
  mutable std::list<std::function<void()>> watchers_;
};

}  // namespace sluice
