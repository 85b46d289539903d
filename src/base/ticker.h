#pragma once

#include <functional>
#include <thread>
#include "base/stop.h"

namespace sluice {

// While it lives, a thread of its own runs a task: at once, and then after each pause.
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
