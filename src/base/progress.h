#pragma once

#include <string>
#include <thread>

#include "base/log.h"
#include "base/stop.h"

namespace sluice {

// While it lives, tells the log every few seconds that something slow is still going on.
class Progress {
 public:
  Progress(Log log, std::string activity);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  Seconds elapsed() const { return since(start_); }

 private:
  Clock::time_point start_ = Clock::now();
  Stop done_;
  std::thread ticker_;
};

}  // namespace sluice
