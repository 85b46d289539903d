#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <future>
#include <initializer_list>
#include <map>
#include <optional>
#include <utility>

#include "base/clock.h"

namespace sluice::opencl {

// A kernel whose code changes with a number that counts up, such as the block height. It holds the one in
// use and those that are expected next. All are compiled on other threads, so that no call waits.
template <class Built>
class RollingKernel {
 public:
  explicit RollingKernel(std::function<Built(std::uint64_t)> build) : build_(std::move(build)) {}

  // False while that kernel is being compiled. Throws what its build threw.
  bool move_to(std::uint64_t number) {
    if (current_ && number == number_) return true;
    current_.reset();
    number_ = number;
    const bool was_foreseen = builds_.contains(number);
    std::erase_if(builds_, [&](const auto& it) {
      return (it.first < number || !was_foreseen) && has_ended(it.second);
    });
    if (!was_foreseen) start(number);
    if (has_ended(builds_.at(number))) current_ = builds_.extract(number).mapped().get();
    return current_.has_value();
  }

  // Starts on the first that is missing. One is compiled at a time, so call this often.
  void build_ahead(std::initializer_list<std::uint64_t> numbers) {
    has_more_to_start_ = false;
    for (const std::uint64_t number : numbers) {
      if (number == number_ || builds_.contains(number)) continue;
      has_more_to_start_ = is_busy();
      if (has_more_to_start_) return;
      start(number);
    }
  }

  // Also between two builds, where a benchmark must not open its window.
  bool is_building() const { return has_more_to_start_ || is_busy(); }

  Built& current() { return current_.value(); }

 private:
  void start(std::uint64_t number) { builds_[number] = std::async(std::launch::async, build_, number); }
  bool is_busy() const {
    return !std::ranges::all_of(builds_, [](const auto& it) { return has_ended(it.second); });
  }

  std::function<Built(std::uint64_t)> build_;
  std::uint64_t number_ = 0;
  std::optional<Built> current_;
  std::map<std::uint64_t, std::future<Built>> builds_;
  bool has_more_to_start_ = false;
};

}  // namespace sluice::opencl
