#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "app/stats/snapshot.h"
#include "base/log.h"
#include "config/invocation.h"
#include "net/io/loop.h"

namespace sluice {

// The API's worker name, or else the first pool's, or else the host name.
std::string rig_name(const Config& config);

// The environment variables that tell the --on-event program of an event.
using EventVariables = std::map<std::string, std::string>;
EventVariables variables_of(const Event& event, const Snapshot& now, const std::string& rig);

// Runs the --on-event program for each event, in order and one at a time. The loop never waits for it.
class EventHook {
 public:
  static constexpr std::size_t burst = 20;  // So many calls run without a pause, and so many may be queued.
  static constexpr Seconds interval_after_burst{15};

  EventHook(Loop& loop, Log log) : loop_(loop), log_(std::move(log)), timer_(loop) {}

  // Warns now if the program is missing, and not only when an event is lost.
  void check(const std::string& program) const;
  // Queues a call. If the queue is full, its oldest call is dropped.
  void tell(const std::string& program, EventVariables variables);
  // Calls `on_done` when the queue is empty. So that a stop is not held up, the queued calls get one second
  // together, and the newest gets two more.
  void close(Task on_done);

 private:
  struct Call {
    std::string program;
    EventVariables variables;
  };

  void run_next();

  Loop& loop_;
  Log log_;
  Timer timer_;
  std::deque<Call> queue_;
  bool is_running_ = false;
  Clock::time_point budget_end_;  // When the calls so far would have ended, at one for each interval.
  Throttle drop_warning_{Seconds{600}};
  std::optional<Clock::time_point> closed_at_;
  Task on_done_;
  Lifetime lifetime_;
};

}  // namespace sluice
