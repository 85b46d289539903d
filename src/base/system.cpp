#include "base/system.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "base/bytes.h"

namespace sluice {

namespace fs = std::filesystem;

std::optional<std::string> read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

void write_file_atomically(const fs::path& path, std::string_view content) {
  fs::create_directories(path.parent_path());
  const fs::path temporary = path.string() + "." + to_hex(random_bytes(6)) + ".tmp";
  std::ofstream file(temporary, std::ios::binary);
  file << content;
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (file) fs::rename(temporary, path, error);
  if (file && !error) return;
  std::error_code ignored;
  fs::remove(temporary, ignored);
  throw fs::filesystem_error("cannot write", path, error);
}

std::optional<fs::path> cache_folder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache && *cache) return fs::path(cache) / "sluice";
  if (const char* home = std::getenv("HOME"); home && *home) return fs::path(home) / ".cache/sluice";
  return std::nullopt;
}

std::optional<std::uint64_t> available_memory() {
  std::ifstream file("/proc/meminfo");
  std::uint64_t kibibytes = 0;
  for (std::string word; file >> word;) {
    if (word == "MemAvailable:" && file >> kibibytes) return kibibytes * 1024;
  }
  return std::nullopt;
}

}  // namespace sluice
