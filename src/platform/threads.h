#pragma once

#include <functional>

namespace sluice {

// Waits for `work`, and throws what it throws. Android and Windows give a thread only 1 or 2 MiB, which a
// compiler may pass.
void run_on_large_stack(const std::function<void()>& work);

}  // namespace sluice
