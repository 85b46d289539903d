#include "backend/hardware/idle_guard.h"

#include <fmt/format.h>

namespace sluice {

std::string IdleGuard::look(Seconds wanted) {
  // A desktop may start after the miner, and ends at each logout.
  if (!clock_ && search_.allows()) {
    clock_ = open_idle_clock();
    if (clock_)
      log_.info("when-idle: {} tells how long the keyboard and mouse have rested", clock_->source());
  }
  if (const auto idle = clock_ ? clock_->idle_time() : std::nullopt) {
    return *idle >= wanted ? "" : reason_to_wait(wanted);
  }
  clock_.reset();
  return "it cannot be told whether the machine is in use. Start sluice from the desktop, or without "
         "--when-idle";
}

std::string IdleGuard::reason_to_wait(Seconds wanted) {
  return fmt::format("until nobody has touched the keyboard or mouse for {:g} s", wanted.count());
}

}  // namespace sluice
