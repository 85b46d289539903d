#include "platform/library.h"

#include <windows.h>

#include <filesystem>
#include <stdexcept>
#include <system_error>

namespace sluice {
namespace {

// Plain LoadLibrary would also look in folders that any user can write to.
HMODULE load_library(const std::filesystem::path& path) {
  if (!path.has_parent_path()) return LoadLibraryExW(path.c_str(), nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
  return LoadLibraryExW(std::filesystem::absolute(path).make_preferred().c_str(), nullptr,
                        LOAD_LIBRARY_SEARCH_SYSTEM32 | LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR);
}

}  // namespace

Library::Library(const std::string& name) : handle_(load_library(name)) {
  if (!handle_) throw std::runtime_error(std::system_category().message(static_cast<int>(GetLastError())));
}

void* Library::address(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

}  // namespace sluice
