#pragma once

#include <optional>
#include "app/api/api.h"
#include "app/keyboard.h"
#include "app/wake_lock.h"

namespace sluice {

// What accompanies a miner, in the demo too.
struct Attendants {
  Attendants(const App& app, Loop& loop, Miner& miner) : api(app, loop, miner), keyboard(app, loop, miner) {
    if (app.config().devices.defaults.has_termux && app.config().wake_lock) wake_lock.emplace(app.log);
  }

  Api api;
  std::optional<WakeLock> wake_lock;
  Keyboard keyboard;  // It ends first, so that nothing slow can leave the terminal changed.
};

}  // namespace sluice
