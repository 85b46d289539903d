#include "backend/opencl/programs/crash_marker.h"

#include <fmt/format.h>
#include <system_error>
#include "backend/opencl/programs/compiler.h"
#include "base/bytes.h"
#include "base/version.h"
#include "platform/folders.h"

namespace sluice::opencl {
namespace {

namespace fs = std::filesystem;

bool is_abandoned(const fs::path& marker) try {
  const File file(marker, File::Mode::read);
  // Its owner removes it before letting go of the lock.
  return file.try_lock() && file.is_in_place();
} catch (const FileError&) {
  return false;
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
std::unique_ptr<File> create_locked(const fs::path& path) try {
  if (path.empty()) return nullptr;
  auto file = std::make_unique<File>(path.string() + ".new", File::Mode::draft);
  file->lock();
  file->replace(path, "");
  return file;
} catch (const FileError&) {
  return nullptr;
}

}  // namespace

CrashMarker::CrashMarker(const std::string& description, const Stop& stop)
    : path_(new_marker_for(description)), lock_(create_locked(path_)), watch_(stop, [this] { remove(); }) {}

void CrashMarker::remove() const {
  std::error_code gone;
  fs::remove(path_, gone);
}

}  // namespace sluice::opencl
