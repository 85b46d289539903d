#pragma once

#include <functional>
#include <thread>
#include "base/stop.h"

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

}  // namespace sluice
