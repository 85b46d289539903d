#include "platform/native.h"

namespace sluice {

// Windows keeps everyone from the bytes that are locked, so the lock is on one far past the end.
bool native::lock_file(uv_file file, bool wait) {
  OVERLAPPED place{};
  place.OffsetHigh = 1 << 30;
  const DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
  return LockFileEx(uv_get_osfhandle(file), flags, 0, 1, 0, &place) || GetLastError() != ERROR_LOCK_VIOLATION;
}

}  // namespace sluice
