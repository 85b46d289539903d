#include "platform/library.h"

#include <dlfcn.h>

#include <stdexcept>

namespace sluice {

Library::Library(const std::string& name) : handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_) return;
  const char* const reason = dlerror();
  throw std::runtime_error(reason ? reason : "it cannot be loaded");
}

void* Library::address(const char* name) const {
  return dlsym(handle_, name);
}

}  // namespace sluice
