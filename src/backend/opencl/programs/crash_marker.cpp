#include "backend/opencl/programs/crash_marker.h"

#include <fmt/format.h>

#include <filesystem>
#include <system_error>

#include "backend/opencl/programs/compiler.h"
#include "base/bytes.h"
#include "base/version.h"
#include "platform/folders.h"

namespace sluice::opencl {

CrashMarker::CrashMarker(const Device& device, const std::string& work, std::string_view details) {
  namespace fs = std::filesystem;
  const auto cache = cache_folder();
  if (!cache) return;
  const fs::path folder = *cache / "crashes";
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  for (const fs::path& old : own_files(folder, "[0-9a-f]{16}")) {
    const auto age = fs::file_time_type::clock::now() - fs::last_write_time(old, ignored);
    // A marker from the future was dated by a wrong clock. A file server's clock may be a little ahead.
    if (age > lifetime || age < -std::chrono::minutes(1)) fs::remove(old, ignored);
  }

  const std::string subject =
      fmt::format("{} on {} ({}, driver {})", work, device.label(), device.name, device.driver_version);
  const Hash key = sha256(bytes_of(fmt::format("{} {} {}", subject, version(), details)));
  const fs::path marker = folder / to_hex(ByteView(key).first(8));
  if (fs::exists(marker, ignored)) {
    throw BuildError(fmt::format(
        "an earlier run died while {}. sluice tries that again after 24 hours, or once you delete {}",
        subject, marker.string()));
  }
  note_.emplace(marker);
}

}  // namespace sluice::opencl
