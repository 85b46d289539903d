#include "base/old_files.h"

#include <algorithm>
#include <functional>
#include <system_error>
#include <utility>
#include <vector>

namespace sluice {

void mark_as_used(const std::filesystem::path& file) {
  std::error_code read_only;
  std::filesystem::last_write_time(file, std::filesystem::file_time_type::clock::now(), read_only);
}

void remove_least_used(const std::filesystem::path& folder, std::size_t kept) {
  std::error_code gone;
  std::vector<std::pair<std::filesystem::file_time_type, std::filesystem::path>> files;
  for (const auto& file : std::filesystem::directory_iterator(folder, gone))
    files.emplace_back(file.last_write_time(gone), file.path());
  std::ranges::sort(files, std::greater());
  for (std::size_t i = kept; i < files.size(); ++i) std::filesystem::remove(files[i].second, gone);
}

}  // namespace sluice
