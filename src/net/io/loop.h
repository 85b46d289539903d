// The event loop, and what runs on it. Apart from Mailbox::post, everything is for the loop's thread only.
// Each object may be destroyed at any time, inside its own callback too, but must go before its loop.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "base/clock.h"

struct uv_loop_s;
struct uv_timer_s;
struct uv_async_s;

namespace sluice {

using Task = std::function<void()>;

// A callback may destroy the object that calls it. With this member, the object can tell: watch() expires.
class Lifetime {
 public:
  Lifetime() = default;
  Lifetime(const Lifetime&) = delete;
  Lifetime& operator=(const Lifetime&) = delete;

  std::weak_ptr<void> watch() const { return token_; }

 private:
  std::shared_ptr<void> token_ = std::make_shared<char>();
};

// Calls a copy of the callback, if one is set, so that the original may be replaced or destroyed meanwhile.
template <class Signature, class... Args>
void notify(const std::function<Signature>& callback, Args&&... args) {
  if (callback) std::function<Signature>{callback}(std::forward<Args>(args)...);
}

// libuv needs a handle's memory until its close callback, which frees it.
struct CloseHandle {
  void operator()(void* handle) const;
};
template <class UvHandle>
using Handle = std::unique_ptr<UvHandle, CloseHandle>;

class Timer;

class Loop {
 public:
  Loop();
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop();

  // Returns when nothing is left active, or after stop(). What a callback throws is thrown from here.
  void run();
  void stop();

  // Runs `work` on another thread, then `done` on the loop. Closing the loop waits for both.
  void run_in_background(Task work, Task done);

  // The time on the timers' clock, which stands still while the process is stopped.
  Clock::time_point now();

  // After the process was stopped or the machine slept, `task` is called with the length of that time.
  void on_return(std::function<void(Seconds)> task) { on_return_ = std::move(task); }

  // Runs what is left and closes the loop, as the destructor does. False if some handle is still open.
  bool close();

  // For callbacks from libuv, whose C frames no exception may cross.
  void guard(const Task& task) noexcept;
  uv_loop_s* native() { return loop_.get(); }

 private:
  std::unique_ptr<uv_loop_s> loop_;
  std::exception_ptr failure_;
  std::unique_ptr<Timer> heartbeat_;
  Clock::time_point last_seen_ = Clock::now();  // Renewed often, so a long gap means a suspension.
  Clock::duration time_suspended_{};
  double last_uptime_ = 0;  // Unlike Clock, the uptime always runs while the machine sleeps.
  std::function<void(Seconds)> on_return_;
};

// Setting a timer again replaces what it was set to. Time in which the process was stopped does not count, so
// no deadline blames the other side for it.
class Timer {
 public:
  explicit Timer(Loop& loop);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  void once(Seconds delay, Task task);
  void every(Seconds interval, Task task);
  void cancel();
  bool is_set() const;

 private:
  friend class Loop;

  void start(Seconds delay, bool repeat, Task task);
  static void fire(uv_timer_s* handle);

  Loop& loop_;
  Clock::time_point due_;
  Task task_;
  Handle<uv_timer_s> handle_;
};

// Lets other threads run tasks on the loop. A mailbox keeps the loop running for as long as it exists.
class Mailbox {
 public:
  explicit Mailbox(Loop& loop);

  // Tasks run in order. Those that still wait when the mailbox is destroyed are dropped.
  void post(Task task);

 private:
  void drain();

  Loop& loop_;
  std::mutex mutex_;
  std::vector<Task> tasks_;
  Handle<uv_async_s> handle_;
  Lifetime lifetime_;
};

}  // namespace sluice
