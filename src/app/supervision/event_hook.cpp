#include "app/supervision/event_hook.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "platform/machine.h"
#include "platform/programs.h"

namespace sluice {

std::string rig_name(const Config& config) {
  const std::vector<PoolSettings>& pools = config.network.pools;
  const std::optional<std::string> worker = pools.empty() ? std::nullopt : pools.front().worker_id;
  return printable(config.http.worker_id.value_or(worker.value_or(host_name())));
}

EventVariables variables_of(const Event& event, const Snapshot& now, const std::string& rig) {
  std::vector<std::string> indexes, names, pools, tickers;
  const auto add_once = [](std::vector<std::string>& list, const std::string& text) {
    if (!text.empty() && std::ranges::count(list, text) == 0) list.push_back(text);
  };
  for (const auto& [index, mined] : now.by_gpu()) {
    if (!event.gpus.empty() && std::ranges::count(event.gpus, index) == 0) continue;
    indexes.push_back(std::to_string(index));
    names.push_back(printable(mined.front().gpu->device->name));
    for (const MinedCoin& it : mined) {
      if (!event.pool.empty() && std::ranges::count(it.group->pools, event.pool) == 0) continue;
      add_once(pools, it.group->connection.pool);
      add_once(tickers, it.group->coin_name());
    }
  }
  return {{"SLUICE_EVENT", std::string(event.kind)},
          {"SLUICE_TEXT", event.text},
          {"SLUICE_EVENT_RIG", rig},
          {"SLUICE_EVENT_GPU", join(indexes, ",")},
          {"SLUICE_EVENT_GPU_NAME", join(names, ",")},
          {"SLUICE_EVENT_POOL", event.pool.empty() ? join(pools, ",") : event.pool},
          {"SLUICE_EVENT_COIN", join(tickers, ",")}};
}

void EventHook::check(const std::string& program) const {
  if (program_exists(program)) return;
  log_.warning("on-event: {} was not found, or is not executable. Give one program, with no arguments",
               program);
}

void EventHook::tell(const std::string& program, EventVariables variables) {
  if (closed_at_) return;
  if (queue_.size() >= burst) {
    queue_.pop_front();
    if (drop_warning_.allows()) log_.warning("on-event: events come too fast, so the oldest are dropped");
  }
  queue_.push_back({program, std::move(variables)});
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
        log_.warning("on-event: {} failed for {}: {}", call.program, call.variables.at("SLUICE_EVENT"),
                     result.failure);
      run_next();
    });
  };
  start_program(
      loop_.native(),
      {.program = call.program, .variables = call.variables, .limit = time_limit, .is_unwanted = is_overdue},
      on_end);
}

}  // namespace sluice
