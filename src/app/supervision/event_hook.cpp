#include "app/supervision/event_hook.h"

#include <algorithm>
#include <utility>

#include "platform/programs.h"

namespace sluice {
namespace {

constexpr Seconds time_for_the_rest{1};
constexpr Seconds time_for_the_last{3};

}  // namespace

EventHook::~EventHook() {
  close();
  thread_.join();
}

void EventHook::check(const std::string& program) const {
  if (program_exists(program)) return;
  log_.warning(
      "on-event: {} was not found, or is not executable. Give the path of one program, with no arguments",
      program);
}

void EventHook::tell(const std::string& program, const Event& event) {
  const std::scoped_lock lock(mutex_);
  if (waiting_.size() >= burst) {
    waiting_.pop_front();
    if (storm_warning_.allows()) log_.warning("on-event: too many events wait, so the oldest are dropped");
  }
  waiting_.push_back({program, event});
  changed_.notify_one();
}

void EventHook::close() {
  const std::scoped_lock lock(mutex_);
  if (!closed_) closed_ = Clock::now();
  changed_.notify_one();
}

std::optional<EventHook::Call> EventHook::next() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return closed_ || !waiting_.empty(); });
  paced_until_ = after(pace, std::max(paced_until_, Clock::now()));
  changed_.wait_until(lock, after(-pace * burst, paced_until_), [this] { return closed_.has_value(); });
  if (waiting_.empty()) return std::nullopt;
  if (closed_ && since(*closed_) > time_for_the_rest) waiting_.erase(waiting_.begin(), waiting_.end() - 1);
  Call call = std::move(waiting_.front());
  waiting_.pop_front();
  return call;
}

bool EventHook::is_overdue() const {
  const std::scoped_lock lock(mutex_);
  return closed_ && since(*closed_) > (waiting_.empty() ? time_for_the_last : time_for_the_rest);
}

void EventHook::run() {
  while (const std::optional<Call> call = next()) {
    const ProgramResult result = run_program(
        {.program = call->program,
         .variables = {{"SLUICE_EVENT", std::string(call->event.kind)}, {"SLUICE_TEXT", call->event.text}},
         .limit = longest_run,
         .is_unwanted = [this] { return is_overdue(); }});
    if (!result.failure.empty())
      log_.warning("on-event: {} failed for {}: {}", call->program, call->event.kind, result.failure);
  }
}

}  // namespace sluice
