#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "app/stats/journal.h"
#include "base/log.h"
#include "platform/condition.h"

namespace sluice {

// Runs the user's program for each event: in order, one at a time, and on a thread of its own.
class EventHook {
 public:
  static constexpr std::size_t burst = 20;  // So many run without a pause, and so many may wait.
  static constexpr Seconds pace{15};        // Between runs, after a burst.
  static constexpr Seconds longest_run{30};

  explicit EventHook(Log log) : log_(std::move(log)), thread_([this] { run(); }) {}
  ~EventHook();
  EventHook(const EventHook&) = delete;
  EventHook& operator=(const EventHook&) = delete;

  // Warns now if the program is missing, and not only when an event is lost.
  void check(const std::string& program) const;
  // Never waits. If too many events do, the oldest is dropped.
  void tell(const std::string& program, const Event& event);
  // Those that wait get a second in all, and the newest two more, so that a stop is not held up.
  void close();

 private:
  struct Call {
    std::string program;
    Event event;
  };

  std::optional<Call> next();
  bool is_overdue() const;
  void run();

  const Log log_;
  mutable std::mutex mutex_;
  Condition changed_;
  std::deque<Call> waiting_;
  Clock::time_point paced_until_;  // When the runs so far would have ended, at one for each `pace`.
  Throttle storm_warning_{Seconds{600}};
  std::optional<Clock::time_point> closed_;
  std::thread thread_;
};

}  // namespace sluice
