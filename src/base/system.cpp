#include "base/system.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include <pthread.h>
#include <algorithm>
#include <future>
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
  std::ifstream file(system_path("/proc/meminfo"));
  std::uint64_t kibibytes = 0;
  for (std::string word; file >> word;) {
    if (word == "MemAvailable:" && file >> kibibytes) return kibibytes * 1024;
  }
  return std::nullopt;
}

fs::path system_path(std::string_view absolute) {
  const char* root = std::getenv("SLUICE_SYSROOT");
  return std::string(root ? root : "").append(absolute);
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator it(folder, error); !error && it != fs::directory_iterator();
       it.increment(error)) {
    paths.push_back(it->path());
  }
  std::ranges::sort(paths);
  return paths;
}

bool is_android() {
  return std::getenv("ANDROID_ROOT") != nullptr;
}

void run_on_large_stack(const std::function<void()>& work) {
  using Task = std::packaged_task<void()>;
  Task task(work);
  std::future<void> done = task.get_future();
  const auto run = [](void* it) -> void* {
    (*static_cast<Task*>(it))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 16 << 20);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, run, &task);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a thread");
  pthread_join(thread, nullptr);
  done.get();
}

}  // namespace sluice
