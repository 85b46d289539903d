#include "platform/process.h"

#include <uv.h>

#include <array>
#include <future>
#include <stdexcept>
#include <string>
#include <utility>

#include "platform/native.h"

namespace sluice {
namespace {

// The handler of a crash gets no argument, and may take no lock.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
std::array<std::atomic<const std::filesystem::path*>, 64> crash_notes{};

}  // namespace

CrashNote::CrashNote(std::filesystem::path path) : path_(std::move(path)) {
  native::watch_for_crashes();
  for (auto& slot : crash_notes) {
    if (const std::filesystem::path* vacant = nullptr; !slot.compare_exchange_strong(vacant, &path_))
      continue;
    slot_ = &slot;
    return;
  }
}

CrashNote::~CrashNote() {
  if (slot_) *slot_ = nullptr;
}

void CrashNote::write_all_notes() {
  for (const auto& slot : crash_notes) {
    if (const std::filesystem::path* const path = slot) native::create_while_crashing(*path);
  }
}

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

native::PrivateLoop::PrivateLoop() {
  if (const int status = uv_loop_init(&loop_); status < 0)
    throw std::runtime_error(std::string("cannot start an event loop: ") + uv_strerror(status));
}

native::PrivateLoop::~PrivateLoop() {
  const auto close = [](uv_handle_t* handle, void* /*unused*/) {
    if (!uv_is_closing(handle)) uv_close(handle, nullptr);
  };
  uv_walk(&loop_, close, nullptr);
  uv_run(&loop_, UV_RUN_DEFAULT);
  uv_loop_close(&loop_);
}

}  // namespace sluice
