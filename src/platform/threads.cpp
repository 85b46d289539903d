#include "platform/threads.h"

#include <uv.h>

#include <future>
#include <stdexcept>
#include <string>

namespace sluice {

void run_on_large_stack(const std::function<void()>& work) {
  using Work = std::packaged_task<void()>;
  Work task(work);
  std::future<void> done = task.get_future();
  const uv_thread_options_t options{.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = 16 << 20};
  const auto run = [](void* it) { (*static_cast<Work*>(it))(); };
  uv_thread_t thread{};
  if (const int status = uv_thread_create_ex(&thread, &options, run, &task); status < 0)
    throw std::runtime_error(std::string("cannot start a thread: ") + uv_strerror(status));
  uv_thread_join(&thread);
  done.get();
}

}  // namespace sluice
