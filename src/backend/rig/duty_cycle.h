#pragma once

#include <algorithm>
#include <cstddef>

#include "base/clock.h"

namespace sluice {

// Holds a whole GPU to a part of the time. Below 100%, its tasks take turns at one launch each, and the GPU
// rests after every launch.
class DutyCycle {
 public:
  void set(double part) { part_ = part; }
  // Of each of so many tasks.
  double share(std::size_t tasks) const { return part_ < 1 ? part_ / static_cast<double>(tasks) : 1; }

  void count_launch(Seconds busy, Clock::time_point end) { rest_until_ = after(busy * (1 / part_ - 1), end); }
  Seconds rest_left(Clock::time_point now) const {
    return part_ < 1 ? std::max<Seconds>(rest_until_ - now, Seconds{0}) : Seconds{0};
  }

  // Enqueues the launches that are due. A task's `launch` returns false if it has none to make.
  template <class Tasks>
  void launch(Tasks& tasks, Clock::time_point now) {
    if (part_ >= 1) {
      for (auto& task : tasks) {
        while (task->launch()) continue;
      }
    } else if (now >= rest_until_ && std::ranges::none_of(tasks, [](auto& it) { return it->is_on_gpu(); })) {
      for (std::size_t tried = 0; tried < tasks.size() && !tasks[turn_++ % tasks.size()]->launch();) ++tried;
    }
  }

 private:
  double part_ = 1;
  Clock::time_point rest_until_;
  std::size_t turn_ = 0;
};

}  // namespace sluice
