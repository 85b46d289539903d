#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <future>
#include <initializer_list>
#include <map>
#include <optional>
#include <utility>

namespace sluice::opencl {

// A kernel whose code changes with a number that counts up, such as the block height. It holds the one in
// use, and those that it has been told to expect, which it builds on another thread.
template <class Built>
class RollingKernel {
 public:
  explicit RollingKernel(std::function<Built(std::uint64_t)> build) : build_(std::move(build)) {}

  // Waits for a build only if `number` was not foreseen. Throws what a build throws.
  void move_to(std::uint64_t number) {
    if (current_ && number == number_) return;
    current_.reset();
    auto foreseen = ahead_.extract(number);
    ahead_.erase(ahead_.begin(), foreseen ? ahead_.lower_bound(number) : ahead_.end());
    current_ = foreseen ? foreseen.mapped().get() : build_(number);
    number_ = number;
  }

  // Starts on the first that is missing. One at a time, so call it often.
  void build_ahead(std::initializer_list<std::uint64_t> numbers) {
    has_more_to_start_ = false;
    for (const std::uint64_t number : numbers) {
      if (number == number_ || ahead_.contains(number)) continue;
      has_more_to_start_ = is_busy();
      if (has_more_to_start_) return;
      ahead_[number] = std::async(std::launch::async, build_, number);
    }
  }

  // Also between two builds, where a benchmark must not open its window.
  bool is_building() const { return has_more_to_start_ || is_busy(); }

  Built& current() { return current_.value(); }

 private:
  bool is_busy() const {
    return !ahead_.empty() &&
           ahead_.rbegin()->second.wait_for(std::chrono::seconds{0}) != std::future_status::ready;
  }

  std::function<Built(std::uint64_t)> build_;
  std::uint64_t number_ = 0;
  std::optional<Built> current_;
  std::map<std::uint64_t, std::future<Built>> ahead_;
  bool has_more_to_start_ = false;
};

}  // namespace sluice::opencl
