#include "platform/sockets.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <system_error>

namespace sluice {

std::string local_socket_name(const std::filesystem::path& path) {
  if (path.native().size() < sizeof(sockaddr_un::sun_path)) return path;
  // A shorter way to the same place. The folder stays open, since libuv needs the name again to remove it.
  const int folder = open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return "/proc/self/fd/" + std::to_string(folder) + '/' + path.filename().string();
}

void cut_connection(std::uintptr_t socket) {
  shutdown(static_cast<int>(socket), SHUT_RDWR);
}

std::string last_socket_error() {
  return std::generic_category().message(errno);
}

}  // namespace sluice
