// For the few files that call libuv themselves.
#pragma once

#include <uv.h>

#include "net/io/loop.h"

namespace sluice {

// Throws std::runtime_error if `status` is one of libuv's errors.
void check_uv(int status, const char* action);

template <class UvHandle, class... Args>
Handle<UvHandle> open_handle(Loop& loop, void* owner, int (*init)(uv_loop_t*, UvHandle*, Args...),
                             std::type_identity_t<Args>... args) {
  auto memory = std::make_unique<uv_any_handle>();
  check_uv(init(loop.native(), reinterpret_cast<UvHandle*>(memory.get()), args...), "open a handle");
  memory->handle.data = owner;
  return Handle<UvHandle>(reinterpret_cast<UvHandle*>(memory.release()));
}

// The body of a libuv callback: calls `action` with the handle's owner, unless that has let the handle go.
template <class Owner, class UvHandle, class Action>
// NOLINTNEXTLINE(bugprone-exception-escape): guard catches what the action throws.
void with_owner(UvHandle* handle, const Action& action) noexcept {
  if (handle->data == nullptr) return;
  const auto call = [&] { action(*static_cast<Owner*>(handle->data)); };
  static_cast<Loop*>(handle->loop->data)->guard(std::cref(call));
}

}  // namespace sluice
