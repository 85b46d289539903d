#include "platform/files.h"

#include <sys/file.h>

#include <cerrno>

#include "platform/folders.h"
#include "platform/native.h"

namespace sluice {
namespace {

std::optional<std::filesystem::path> own_folder(const char* variable, const char* in_home) {
  if (const auto folder = native::path_from(variable)) return *folder / "sluice";
  if (const auto home = home_folder()) return *home / in_home / "sluice";
  return std::nullopt;
}

}  // namespace

std::optional<std::filesystem::path> home_folder() {
  return native::path_from("HOME");
}

std::optional<std::filesystem::path> cache_folder() {
  return own_folder("XDG_CACHE_HOME", ".cache");
}

std::optional<std::filesystem::path> config_folder() {
  return own_folder("XDG_CONFIG_HOME", ".config");
}

std::filesystem::path gpu_state_folder() {
  return native::path_from("SLUICE_GPU_STATE_DIR").value_or("/run/sluice");
}

std::vector<std::filesystem::path> config_search_path() {
  std::vector<std::filesystem::path> folders(1);
  if (const auto folder = config_folder()) folders.push_back(*folder);
  return folders;
}

bool File::take_lock(bool wait) const {
  while (flock(descriptor_, LOCK_EX | (wait ? 0 : LOCK_NB)) != 0) {
    if (errno != EINTR) return errno != EWOULDBLOCK;
  }
  return true;
}

}  // namespace sluice
