#include "app/supervision/event_hook.h"

#include <algorithm>
#include <utility>

#include "platform/programs.h"

namespace sluice {

void EventHook::check(const std::string& program) const {
  if (program_exists(program)) return;
  log_.warning("on-event: {} was not found, or is not executable. Give one program, with no arguments",
               program);
}

void EventHook::tell(const std::string& program, const Event& event) {
  if (closed_at_) return;
  if (queue_.size() >= burst) {
    queue_.pop_front();
    if (drop_warning_.allows()) log_.warning("on-event: events come too fast, so the oldest are dropped");
  }
  queue_.push_back({program, event});
  run_next();
}

void EventHook::close(Task on_done) {
  closed_at_ = Clock::now();
  on_done_ = std::move(on_done);
  run_next();
}

void EventHook::run_next() {
  constexpr Seconds time_limit{30}, closing_time{1}, closing_time_for_last{3};
  if (is_running_) return;
  if (queue_.empty()) return notify(std::exchange(on_done_, {}));
  const Seconds wait = -since(budget_end_) - (burst - 1) * interval_after_burst;
  if (!closed_at_ && wait > Seconds{0}) return timer_.once(wait, [this] { run_next(); });
  budget_end_ = after(interval_after_burst, std::max(budget_end_, Clock::now()));

  if (closed_at_ && since(*closed_at_) > closing_time) queue_.erase(queue_.begin(), queue_.end() - 1);
  const Call call = std::move(queue_.front());
  queue_.pop_front();
  is_running_ = true;
  // After an error has ended the loop, the program may outlive the hook.
  const auto self = lifetime_.watch();
  const auto is_overdue = [=, this] {
    return !self.expired() && closed_at_ &&
           since(*closed_at_) > (queue_.empty() ? closing_time_for_last : closing_time);
  };
  const auto on_end = [this, self, call](const ProgramResult& result) {
    if (self.expired()) return;
    is_running_ = false;
    loop_.guard([&] {
      if (!result.failure.empty())
        log_.warning("on-event: {} failed for {}: {}", call.program, call.event.kind, result.failure);
      run_next();
    });
  };
  start_program(
      loop_.native(),
      {.program = call.program,
       .variables = {{"SLUICE_EVENT", std::string(call.event.kind)}, {"SLUICE_TEXT", call.event.text}},
       .limit = time_limit,
       .is_unwanted = is_overdue},
      on_end);
}

}  // namespace sluice
