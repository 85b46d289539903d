#include "net/io/http_server.h"

#include <fmt/format.h>
#include <microhttpd.h>
#include <uv.h>
#include <memory>
#include <system_error>
#include <utility>
#include "base/errors.h"

namespace sluice {
namespace {

constexpr unsigned max_connections = 64;
constexpr unsigned idle_seconds = 10;
constexpr std::size_t max_head_bytes = 16 << 10;
constexpr std::size_t max_body_bytes = 4 << 10;

MHD_Result send(MHD_Connection* connection, HttpResponse reply) {
  const std::unique_ptr<MHD_Response, decltype(&MHD_destroy_response)> response(
      MHD_create_response_from_buffer(reply.body.size(), reply.body.data(), MHD_RESPMEM_MUST_COPY),
      MHD_destroy_response);
  const auto header = [&](const char* name, const char* value) {
    MHD_add_response_header(response.get(), name, value);
  };
  header("Content-Type", reply.type.c_str());
  header("Cache-Control", "no-store");
  header("X-Content-Type-Options", "nosniff");
  header("Access-Control-Allow-Origin", "*");
  header("Access-Control-Allow-Headers", "Authorization, Content-Type");
  return MHD_queue_response(connection, reply.status, response.get());
}

// It is called for the head, for each piece of the body, and once more at the end.
MHD_Result on_request(void* handler, MHD_Connection* connection, const char* path, const char* method,
                      const char* /*version*/, const char* piece, std::size_t* piece_size, void** state) try {
  const auto header = [&](const char* name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
  };
  auto* request = static_cast<HttpRequest*>(*state);
  if (!request) {
    if (const char* length = header("Content-Length");
        length && std::strtoull(length, nullptr, 10) > max_body_bytes) {
      return send(connection, {413, "text/plain", "too large\n"});
    }
    *state = request = new HttpRequest{method, path};
    if (const char* authorization = header("Authorization")) request->authorization = authorization;
    return MHD_YES;
  }
  if (*piece_size == 0) return send(connection, (*static_cast<HttpServer::Handler*>(handler))(*request));
  request->body.append(piece, std::exchange(*piece_size, 0));
  return request->body.size() > max_body_bytes ? MHD_NO : MHD_YES;
} catch (const std::exception&) {
  return MHD_NO;
}

void on_end(void* /*unused*/, MHD_Connection* /*connection*/, void** state,
            MHD_RequestTerminationCode /*why*/) {
  delete static_cast<HttpRequest*>(std::exchange(*state, nullptr));
}

}  // namespace

HttpServer::HttpServer(const Endpoint& address, Handler handler) : handler_(std::move(handler)) {
  sockaddr_storage storage{};
  const char* const host = address.host == "localhost" ? "127.0.0.1" : address.host.c_str();
  const bool is_ipv6 = uv_ip6_addr(host, address.port, reinterpret_cast<sockaddr_in6*>(&storage)) == 0;
  if (!is_ipv6 && uv_ip4_addr(host, address.port, reinterpret_cast<sockaddr_in*>(&storage)) != 0) {
    throw UsageError(
        fmt::format("http.host: expected an address such as 127.0.0.1, but got \"{}\"", address.host));
  }
  daemon_ = MHD_start_daemon(
      MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC | (is_ipv6 ? MHD_USE_IPv6 : MHD_NO_FLAG), address.port,
      nullptr, nullptr, on_request, &handler_, MHD_OPTION_SOCK_ADDR, &storage, MHD_OPTION_NOTIFY_COMPLETED,
      on_end, nullptr, MHD_OPTION_CONNECTION_LIMIT, max_connections, MHD_OPTION_CONNECTION_TIMEOUT,
      idle_seconds, MHD_OPTION_CONNECTION_MEMORY_LIMIT, max_head_bytes, MHD_OPTION_END);
  if (!daemon_)
    throw UsageError(fmt::format("http.port: cannot listen on {}: {}", address.text(),
                                 std::generic_category().message(errno)));
}

HttpServer::~HttpServer() {
  MHD_stop_daemon(daemon_);
}

std::uint16_t HttpServer::port() const {
  return MHD_get_daemon_info(daemon_, MHD_DAEMON_INFO_BIND_PORT)->port;
}

}  // namespace sluice
