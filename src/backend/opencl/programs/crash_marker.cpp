#include "backend/opencl/programs/crash_marker.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <system_error>
#include "backend/opencl/programs/compiler.h"
#include "base/bytes.h"
#include "base/system.h"
#include "base/version.h"

namespace sluice::opencl {
namespace {

namespace fs = std::filesystem;

bool is_abandoned(const fs::path& marker) {
  const Descriptor file(open(marker.c_str(), O_RDONLY | O_CLOEXEC));
  // Its owner removes it before letting go of the lock.
  return flock(file.get(), LOCK_SH | LOCK_NB) == 0 && access(marker.c_str(), F_OK) == 0;
}

fs::path new_marker_for(const std::string& description) {
  const auto cache = cache_folder();
  if (!cache) return {};
  const std::string key = to_hex(sha256(bytes_of(description + std::string(version())))).substr(0, 16);
  for (const fs::path& marker : list_folder(*cache / "building")) {
    std::error_code gone;
    const auto written = fs::last_write_time(marker, gone);
    if (gone) continue;
    if (written < fs::file_time_type::clock::now() - CrashMarker::lifetime) {
      fs::remove(marker, gone);
    } else if (marker.stem() == key && is_abandoned(marker)) {
      throw BuildError(
          fmt::format("an earlier run died while building {}. To try that again today, delete {}",
                      description, marker.string()));
    }
  }
  return *cache / "building" / (key + '.' + to_hex(random_bytes(6)));
}

// It gets its name only once it is locked.
int create_locked(const fs::path& path) {
  if (path.empty()) return -1;
  std::error_code unwritable;
  fs::create_directories(path.parent_path(), unwritable);
  const std::string draft = path.string() + ".new";
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
  if (flock(file, LOCK_EX) == 0) fs::rename(draft, path, unwritable);
  return file;
}

}  // namespace

CrashMarker::CrashMarker(const std::string& description, const Stop& stop)
    : path_(new_marker_for(description)), lock_(create_locked(path_)), watch_(stop, [this] { remove(); }) {}

void CrashMarker::remove() const {
  unlink(path_.c_str());
}

}  // namespace sluice::opencl
