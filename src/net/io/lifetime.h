// Any callback may destroy the object that calls it. These two helpers make that safe.
#pragma once

#include <functional>
#include <memory>
#include <utility>

namespace sluice {

// A member that tells, through its watches, whether its owner still exists.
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

}  // namespace sluice
