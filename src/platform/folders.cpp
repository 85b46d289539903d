#include "platform/folders.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <regex>
#include <string>
#include <system_error>
#include <utility>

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

std::vector<std::filesystem::path> own_files(const std::filesystem::path& folder, const char* names) {
  std::vector<std::filesystem::path> files = list_folder(folder);
  const std::regex pattern(names);
  std::erase_if(files,
                [&](const auto& file) { return !std::regex_match(file.filename().string(), pattern); });
  return files;
}

void mark_as_used(const std::filesystem::path& file) {
  std::error_code read_only;
  std::filesystem::last_write_time(file, std::filesystem::file_time_type::clock::now(), read_only);
}

void remove_least_used(const std::filesystem::path& folder, const char* names, std::size_t kept) {
  std::error_code gone;
  std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> files;
  for (const auto& file : own_files(folder, names))
    files.emplace_back(std::filesystem::last_write_time(file, gone), file);
  std::ranges::sort(files, std::greater());
  for (std::size_t i = kept; i < files.size(); ++i) std::filesystem::remove(files[i].second, gone);
}

}  // namespace sluice
