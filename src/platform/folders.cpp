#include "platform/folders.h"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <system_error>

#include "platform/native.h"

namespace sluice {

std::optional<std::filesystem::path> native::path_from(const char* variable) {
  const char* const folder = std::getenv(variable);
  if (!folder || !*folder) return std::nullopt;
  return folder;
}

std::filesystem::path expand_home(std::string_view path) {
  const std::filesystem::path whole(path);
  const auto home = home_folder();
  if (!home || whole.empty() || *whole.begin() != "~") return path;
  return home->string().append(path.substr(1));
}

std::filesystem::path system_path(std::string_view absolute) {
  const char* root = std::getenv("SLUICE_SYSROOT");
  return std::string(root ? root : "").append(absolute);
}

std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator it(folder, error), end; !error && it != end; it.increment(error)) {
    paths.push_back(it->path());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace sluice
