#include "platform/native.h"

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace sluice::native {

std::optional<std::filesystem::path> path_from(const char* variable) {
  const char* const folder = std::getenv(variable);
  if (!folder || !*folder) return std::nullopt;
  return folder;
}

PrivateLoop::PrivateLoop() {
  if (const int status = uv_loop_init(&loop_); status < 0)
    throw std::runtime_error(std::string("cannot start an event loop: ") + uv_strerror(status));
}

PrivateLoop::~PrivateLoop() {
  const auto close = [](uv_handle_t* handle, void* /*unused*/) {
    if (!uv_is_closing(handle)) uv_close(handle, nullptr);
  };
  uv_walk(&loop_, close, nullptr);
  uv_run(&loop_, UV_RUN_DEFAULT);
  uv_loop_close(&loop_);
}

}  // namespace sluice::native
