#pragma once

#include <memory>

#include "platform/idle.h"

namespace sluice::native {

// Null unless a compositor offers ext_idle_notifier_v1, as KDE's and Sway do.
std::unique_ptr<IdleClock> open_wayland_clock();

}  // namespace sluice::native
