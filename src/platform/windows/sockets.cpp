#include "platform/sockets.h"

#include <uv.h>

#include <system_error>

namespace sluice {

std::string local_socket_name(const std::filesystem::path& path) {
  return R"(\\.\pipe\sluice-)" + std::to_string(hash_value(path));
}

void cut_connection(std::uintptr_t socket) {
  shutdown(socket, SD_BOTH);
}

std::string last_socket_error() {
  return std::system_category().message(WSAGetLastError());
}

}  // namespace sluice
