#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/clock.h"
#include "base/log.h"
#include "platform/machine.h"

namespace sluice {

// Keeps the GPUs at rest while somebody uses the machine, or while that cannot be told.
class IdleGuard {
 public:
  explicit IdleGuard(Log log) : log_(std::move(log)) {}

  // The reason to pause. It may wait for the desktop.
  std::string look(Seconds wanted);
  static std::string reason_to_wait(Seconds wanted);

 private:
  Log log_;
  std::unique_ptr<IdleClock> clock_;
  Throttle search_{Seconds{2}};
};

}  // namespace sluice
