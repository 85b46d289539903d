#include "platform/sockets.h"

#include <sys/socket.h>

#include <cerrno>
#include <system_error>

namespace sluice {

std::string local_socket_name(const std::filesystem::path& path) {
  return path;
}

void cut_connection(std::uintptr_t socket) {
  shutdown(static_cast<int>(socket), SHUT_RDWR);
}

std::string last_socket_error() {
  return std::generic_category().message(errno);
}

}  // namespace sluice
