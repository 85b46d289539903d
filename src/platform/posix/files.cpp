#include <sys/file.h>

#include <cerrno>

#include "platform/folders.h"
#include "platform/native.h"

namespace sluice {
namespace {

std::optional<std::filesystem::path> own_folder(const char* variable, const char* in_home) {
  if (const auto folder = native::folder_from(variable)) return *folder / "sluice";
  if (const auto home = home_folder()) return *home / in_home / "sluice";
  return std::nullopt;
}

}  // namespace

std::optional<std::filesystem::path> home_folder() {
  return native::folder_from("HOME");
}

std::optional<std::filesystem::path> cache_folder() {
  return own_folder("XDG_CACHE_HOME", ".cache");
}

std::optional<std::filesystem::path> config_folder() {
  return own_folder("XDG_CONFIG_HOME", ".config");
}

std::vector<std::filesystem::path> config_search_path() {
  std::vector<std::filesystem::path> folders(1);
  if (const auto folder = config_folder()) folders.push_back(*folder);
  return folders;
}

bool native::lock_file(uv_file file, bool wait) {
  while (flock(file, LOCK_EX | (wait ? 0 : LOCK_NB)) != 0) {
    if (errno != EINTR) return errno != EWOULDBLOCK;
  }
  return true;
}

}  // namespace sluice
