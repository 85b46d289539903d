#include "net/io/loop.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <future>
#include <stdexcept>
#include <string>
#include <utility>

#include "net/io/handle.h"
#include "platform/machine.h"
#include "platform/process.h"

namespace sluice {
namespace {

constexpr Seconds heartbeat_interval{0.5};
constexpr Seconds shortest_suspension{3};
constexpr Seconds a_century{3.2e9};

struct BackgroundWork {
  uv_work_t request{};
  std::packaged_task<void()> work;
  Task done;

  static void run(uv_work_t* request) { static_cast<BackgroundWork*>(request->data)->work(); }

  static void finish(uv_work_t* request, int /*status*/) {
    const std::unique_ptr<BackgroundWork> self(static_cast<BackgroundWork*>(request->data));
    static_cast<Loop*>(request->loop->data)->guard([&] {
      self->work.get_future().get();  // Throws what the work threw.
      self->done();
    });
  }
};

// At least 1, since libuv would run a timer that sets itself to 0 again and again, and never poll.
std::uint64_t milliseconds(Seconds time) {
  return static_cast<std::uint64_t>(std::max(1.0, std::ceil(time.count() * 1000)));
}

}  // namespace

void check_uv(int status, const char* action) {
  if (status < 0) throw std::runtime_error(std::string("cannot ") + action + ": " + uv_strerror(status));
}

void CloseHandle::operator()(void* handle) const {
  auto* const base = static_cast<uv_handle_t*>(handle);
  base->data = nullptr;
  uv_close(base, [](uv_handle_t* closed) { delete reinterpret_cast<uv_any_handle*>(closed); });
}

Loop::Loop() : loop_(std::make_unique<uv_loop_t>()) {
  survive_broken_pipes();
  check_uv(uv_loop_init(native()), "start the event loop");
  loop_->data = this;
  heartbeat_ = std::make_unique<Timer>(*this);
  heartbeat_->every(heartbeat_interval, [this] {
    const double uptime = seconds_since_boot();
    const Seconds gap(uptime - std::exchange(last_uptime_, uptime));
    if (gap > shortest_suspension) notify(on_return_, gap);
  });
  uv_unref(reinterpret_cast<uv_handle_t*>(heartbeat_->handle_.get()));
}

Loop::~Loop() {
  close();
}

void Loop::run() {
  last_uptime_ = seconds_since_boot();
  uv_run(native(), UV_RUN_DEFAULT);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Loop::stop() {
  uv_stop(native());
}

void Loop::run_in_background(Task work, Task done) {
  auto* const queued =
      new BackgroundWork{.work = std::packaged_task<void()>(std::move(work)), .done = std::move(done)};
  queued->request.data = queued;
  uv_queue_work(native(), &queued->request, BackgroundWork::run, BackgroundWork::finish);
}

bool Loop::close() {
  if (!loop_) return true;
  heartbeat_.reset();
  while (uv_run(native(), UV_RUN_DEFAULT) != 0) continue;  // A stop() may have been pending.
  if (uv_loop_close(native()) != 0) return false;
  loop_.reset();
  return true;
}

void Loop::guard(const Task& task) noexcept {
  try {
    task();
  } catch (...) {
    if (!failure_) failure_ = std::current_exception();
    stop();
  }
}

Clock::time_point Loop::now() {
  const Clock::time_point before = std::exchange(last_seen_, Clock::now());
  if (last_seen_ - before > shortest_suspension) time_suspended_ += last_seen_ - before;
  return last_seen_ - time_suspended_;
}

Timer::Timer(Loop& loop) : loop_(loop), handle_(open_handle(loop, this, uv_timer_init)) {}

void Timer::once(Seconds delay, Task task) {
  start(delay, false, std::move(task));
}

void Timer::every(Seconds interval, Task task) {
  start(interval, true, std::move(task));
}

void Timer::start(Seconds delay, bool repeat, Task task) {
  task_ = std::move(task);
  uv_update_time(handle_->loop);  // The loop's clock stands still while it is not polling.
  delay = std::min(delay, a_century);
  due_ = after(delay, loop_.now());
  uv_timer_start(handle_.get(), fire, milliseconds(delay), repeat ? milliseconds(delay) : 0);
}

void Timer::fire(uv_timer_t* handle) {
  with_owner<Timer>(handle, [handle](Timer& it) {
    const Seconds left = it.due_ - it.loop_.now();
    if (left <= Seconds{0} || uv_timer_get_repeat(handle) > 0) return notify(it.task_);
    uv_timer_start(handle, fire, milliseconds(left), 0);
  });
}

void Timer::cancel() {
  uv_timer_stop(handle_.get());
}

bool Timer::is_set() const {
  return uv_is_active(reinterpret_cast<const uv_handle_t*>(handle_.get())) != 0;
}

Mailbox::Mailbox(Loop& loop) : loop_(loop) {
  const auto wake = [](uv_async_t* handle) { with_owner<Mailbox>(handle, [](Mailbox& it) { it.drain(); }); };
  handle_ = open_handle(loop, this, uv_async_init, wake);
}

void Mailbox::post(Task task) {
  // The wake-up is under the lock too, so the task cannot run, and destroy the mailbox, before it is sent.
  const std::scoped_lock lock(mutex_);
  tasks_.push_back(std::move(task));
  uv_async_send(handle_.get());
}

// Wake-ups merge, so each one takes all that waits.
void Mailbox::drain() {
  std::vector<Task> tasks;
  {
    const std::scoped_lock lock(mutex_);
    tasks.swap(tasks_);
  }
  const auto self = lifetime_.watch();
  for (const Task& task : tasks) {
    if (self.expired()) return;
    loop_.guard(task);
  }
}

}  // namespace sluice
