#pragma once

#include <chrono>
#include <memory>
#include <optional>

namespace sluice {

// Tells how long nobody has touched the keyboard or mouse.
class IdleClock {
 public:
  using Time = std::optional<std::chrono::duration<double>>;

  virtual ~IdleClock() = default;
  virtual const char* source() const = 0;
  virtual Time idle_time() = 0;  // Nothing once the source has gone.
};

// The best source that answers. Null if none does.
std::unique_ptr<IdleClock> open_idle_clock();

}  // namespace sluice
