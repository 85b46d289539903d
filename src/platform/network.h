// What libuv and OpenSSL leave to the system.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

struct stack_st_X509;

namespace sluice {

// What uv_pipe_bind and uv_pipe_connect take for a socket at this path. Windows keeps its named pipes
// elsewhere, so no file appears there.
std::string local_socket_name(const std::filesystem::path& path);

// Shuts down a socket that a library owns. The library then sees the connection end, and closes the socket.
void cut_connection(std::uintptr_t socket);

// Why this thread's last call on a socket failed.
std::string last_socket_error();

// Why this system does not trust a TLS server's certificates, of which the server's own is the first. Nothing
// if it does. The host's name is not checked. SSL_CERT_FILE and SSL_CERT_DIR, if set, name the trusted roots
// in place of the system's. This may take seconds, since Windows downloads a root that it lacks.
std::optional<std::string> why_untrusted(stack_st_X509* chain);

}  // namespace sluice
