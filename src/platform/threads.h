#pragma once

#include <functional>

namespace sluice {

// Waits for `work`, and throws what it throws. Android and Windows give a thread only 1 or 2 MiB, which a
// compiler may pass.
void run_on_large_stack(const std::function<void()>& work);

// Lets other work come before the calling thread's, for the rest of its life.
void lower_thread_priority();

}  // namespace sluice
