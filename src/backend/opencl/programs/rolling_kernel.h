#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <future>
#include <optional>

namespace sluice::opencl {

// A kernel whose code changes with a number that counts up, such as the block height. It holds the one in use
// and at most one more, which it builds on another thread.
template <class Built>
class RollingKernel {
 public:
  explicit RollingKernel(std::function<Built(std::uint64_t)> build) : build_(std::move(build)) {}

  // Waits for a build only if `number` was not foreseen. Throws what a build throws.
  void move_to(std::uint64_t number) {
    if (current_ && number == number_) return;
    current_.reset();
    current_ = next_.valid() && number == number_ + 1 ? next_.get() : build_(number);
    next_ = {};
    number_ = number;
  }

  void build_next_in_background() {
    if (!next_.valid()) next_ = std::async(std::launch::async, build_, number_ + 1);
  }

  bool is_building() const {
    return next_.valid() && next_.wait_for(std::chrono::seconds{0}) != std::future_status::ready;
  }

  Built& current() { return current_.value(); }

 private:
  std::function<Built(std::uint64_t)> build_;
  std::uint64_t number_ = 0;
  std::optional<Built> current_;
  std::future<Built> next_;
};

}  // namespace sluice::opencl
