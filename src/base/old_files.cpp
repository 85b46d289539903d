#include "base/old_files.h"

#include <algorithm>
#include <functional>
#include <regex>
#include <system_error>
#include <utility>

#include "platform/folders.h"

namespace sluice {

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
