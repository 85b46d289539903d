#include <sys/file.h>

#include <cerrno>

#include "platform/native.h"

namespace sluice {

bool native::lock_file(uv_file file, bool wait) {
  while (flock(file, LOCK_EX | (wait ? 0 : LOCK_NB)) != 0) {
    if (errno != EINTR) return errno != EWOULDBLOCK;
  }
  return true;
}

}  // namespace sluice
