#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <thread>

#include "base/log.h"
#include "base/stop.h"
#include "base/text.h"

namespace sluice {

// Runs a task on a thread of its own, at once and then after each pause, until the ticker is destroyed.
class Ticker {
 public:
  Ticker(Seconds pause, std::function<void(const Stop&)> task)
      : thread_([this, pause, task = std::move(task)] {
          do {
            task(done_);
          } while (!done_.wait_for(pause));
        }) {}
  ~Ticker() {
    done_.request();
    thread_.join();
  }
  Ticker(const Ticker&) = delete;
  Ticker& operator=(const Ticker&) = delete;

 private:
  Stop done_;
  std::thread thread_;
};

// While this object lives, it logs every few seconds that a slow activity is still going on.
class Progress {
 public:
  Progress(const Log& log, const std::string& activity)
      : ticker_(Seconds{0}, [this, log, activity](const Stop& done) {
          for (Seconds pause{5}; !done.wait_for(pause); pause = std::min(pause * 1.5, Seconds{60}))
            log.info("still {} ({})", activity, format_duration(elapsed()));
        }) {}

  Seconds elapsed() const { return since(start_); }

 private:
  Clock::time_point start_ = Clock::now();
  Ticker ticker_;
};

}  // namespace sluice
