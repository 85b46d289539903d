#include "platform/files.h"

#include <array>

#include "platform/folders.h"
#include "platform/native.h"

namespace sluice {
namespace {

std::optional<std::filesystem::path> own_folder(const char* variable) {
  const auto folder = native::path_from(variable);
  return folder ? std::optional(*folder / "sluice") : std::nullopt;
}

}  // namespace

std::optional<std::filesystem::path> home_folder() {
  return native::path_from("USERPROFILE");
}

std::optional<std::filesystem::path> cache_folder() {
  return own_folder("LOCALAPPDATA");
}

std::optional<std::filesystem::path> config_folder() {
  return own_folder("APPDATA");
}

std::filesystem::path gpu_state_folder() {
  return native::path_from("SLUICE_GPU_STATE_DIR")
      .value_or(own_folder("ProgramData").value_or("C:/ProgramData/sluice"));
}

std::vector<std::filesystem::path> config_search_path() {
  std::vector<std::filesystem::path> folders(1);
  // A scheduled task, or what is run as Administrator, starts in System32.
  std::array<char, 4096> program{};
  if (std::size_t size = program.size(); uv_exepath(program.data(), &size) == 0)
    folders.push_back(std::filesystem::path(program.data()).parent_path());
  if (const auto folder = config_folder()) folders.push_back(*folder);
  return folders;
}

// Windows keeps everyone from the bytes that are locked, so the lock is on one far past the end.
bool File::take_lock(bool wait) const {
  OVERLAPPED place{};
  place.OffsetHigh = 1 << 30;
  const DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
  return LockFileEx(uv_get_osfhandle(descriptor_), flags, 0, 1, 0, &place) ||
         GetLastError() != ERROR_LOCK_VIOLATION;
}

}  // namespace sluice
