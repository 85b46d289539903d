#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace sluice {

// What uv_pipe_bind and uv_pipe_connect take for a socket at this path. Windows keeps its named pipes
// elsewhere, so no file appears there.
std::string local_socket_name(const std::filesystem::path& path);

// Ends a connection that a library owns, which then sees it end and closes it.
void cut_connection(std::uintptr_t socket);

// Why this thread's last call on a socket failed.
std::string last_socket_error();

}  // namespace sluice
