#pragma once

#include <ctime>
#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "base/log.h"

namespace sluice {

struct LogLine {
  std::time_t time = 0;
  Level level = Level::info;
  std::string text;
};

// Stands between the log and an output that may stall or fail, such as a pipe that nobody reads. Lines that
// do not fit, or cannot be written, are dropped, and the output is told how many once it works again.
class LineQueue {
 public:
  using Output = std::function<void(const LogLine&)>;  // Throws runtime_error.

  // `capacity` is in bytes. Why the output fails goes to `complaints`, once for each spell.
  LineQueue(Output output, std::size_t capacity, Log complaints);
  // Writes what is left, unless the output stalls.
  ~LineQueue();
  LineQueue(const LineQueue&) = delete;
  LineQueue& operator=(const LineQueue&) = delete;

  void add(Level level, const std::string& text);

 private:
  struct Shared;

  std::shared_ptr<Shared> shared_;  // A thread that is stuck in a write outlives the queue.
  std::thread thread_;
};

}  // namespace sluice
