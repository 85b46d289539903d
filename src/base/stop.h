#pragma once

#include <functional>
#include <list>
#include <mutex>

#include "base/clock.h"
#include "platform/condition.h"

namespace sluice {

// Thrown to leave long work that is no longer wanted.
struct Interrupted : std::exception {};

// A request to stop, for any number of threads. (libc++ has no std::stop_token yet.)
class Stop {
 public:
  // Calls a function when the stop is requested, or at once if it has been, while the watch lives.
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

  // Returns early, with true, on a request.
  bool wait_for(Seconds time) const;

  // Throws Interrupted on a request.
  void sleep(Seconds time) const;

 private:
  mutable std::mutex mutex_;
  mutable Condition changed_;
  bool requested_ = false;
  mutable std::list<std::function<void()>> watchers_;
};

}  // namespace sluice
