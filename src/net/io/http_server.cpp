#include "net/io/http_server.h"

#include <fmt/format.h>
#include <microhttpd.h>
#include <uv.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <list>
#include <mutex>
#include <string_view>
#include <utility>

#include "base/errors.h"
#include "base/ticker.h"
#include "net/io/lookup.h"
#include "platform/network.h"

namespace sluice {

// Keeps slow clients from locking others out. A request has only so much time, and when there are too many
// connections, the one that has waited longest makes room for the new one.
class ConnectionLimiter {
 public:
  static constexpr std::size_t max_connections = 96;
  static constexpr std::ptrdiff_t max_per_address = 32;

  explicit ConnectionLimiter(Seconds request_time)
      : ticker_(request_time / 10, [this, request_time](const Stop&) {
          const std::scoped_lock lock(mutex_);
          while (!clients_.empty() && since(clients_.front().since) > request_time) cut(clients_.begin());
        }) {}

  void add(std::uintptr_t socket, const std::string& address) {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::count(clients_, address, &Client::address) == max_per_address)
      cut(std::ranges::find(clients_, address, &Client::address));
    if (clients_.size() == max_connections) cut(clients_.begin());
    clients_.push_back({socket, address});
  }

  // After an answer, the next request gets the full time again.
  void renew(std::uintptr_t socket) {
    const std::scoped_lock lock(mutex_);
    const auto client = std::ranges::find(clients_, socket, &Client::socket);
    if (client == clients_.end()) return;
    client->since = Clock::now();
    clients_.splice(clients_.end(), clients_, client);
  }

  void remove(std::uintptr_t socket) {
    const std::scoped_lock lock(mutex_);
    clients_.remove_if([&](const Client& it) { return it.socket == socket; });
  }

 private:
  struct Client {
    std::uintptr_t socket;
    std::string address;
    Clock::time_point since = Clock::now();
  };

  void cut(std::list<Client>::iterator client) {
    cut_connection(client->socket);
    clients_.erase(client);
  }

  std::mutex mutex_;
  std::list<Client> clients_;  // The longest waiting first.
  Ticker ticker_;
};

namespace {

constexpr std::size_t max_head_bytes = 16 << 10;
constexpr std::size_t max_body_bytes = 4 << 10;
// libmicrohttpd hangs up where a head fills its memory, and each small cookie takes much of that.
constexpr std::size_t connection_memory = 16 * max_head_bytes;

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
  if (reply.is_for_any_site) {
    header("Access-Control-Allow-Origin", "*");
    header("Access-Control-Allow-Headers", "Authorization, Content-Type");
  }
  return MHD_queue_response(connection, reply.status, response.get());
}

std::uintptr_t socket_of(MHD_Connection* connection) {
  return static_cast<std::uintptr_t>(
      MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
}

std::string address_of(MHD_Connection* connection) {
  const sockaddr* const peer =
      MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
  sockaddr_storage address{};
  std::memcpy(&address, peer, peer->sa_family == AF_INET6 ? sizeof(sockaddr_in6) : sizeof(sockaddr_in));
  return numeric_address(address);
}

std::optional<std::string> header_of(MHD_Connection* connection, const char* name) {
  const char* const value = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
  return value ? std::optional<std::string>(value) : std::nullopt;
}

// The status that refuses this head, if any does.
std::optional<unsigned> too_large(MHD_Connection* connection, std::string_view path) {
  if (path.size() > max_head_bytes) return 414;
  if (MHD_get_connection_info(connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)->header_size >
      max_head_bytes)
    return 431;
  const std::string length = header_of(connection, "Content-Length").value_or("0");
  return std::strtoull(length.c_str(), nullptr, 10) > max_body_bytes ? std::optional(413U) : std::nullopt;
}

// It is called for the head, for each piece of the body, and once more at the end.
MHD_Result on_request(void* handler, MHD_Connection* connection, const char* path, const char* method,
                      const char* /*version*/, const char* piece, std::size_t* piece_size, void** state) try {
  const auto refuse = [&](unsigned status) {
    return send(connection, {status, "text/plain", "too large\n"});
  };
  auto* const request = static_cast<HttpRequest*>(*state);
  if (!request) {
    if (const auto status = too_large(connection, path)) return refuse(*status);
    *state = new HttpRequest{.method = method,
                             .path = path,
                             .authorization = header_of(connection, "Authorization"),
                             .host = header_of(connection, "Host"),
                             .origin = header_of(connection, "Origin")};
    return MHD_YES;
  }
  const bool is_too_large = request->body.size() > max_body_bytes;
  const std::size_t size = std::exchange(*piece_size, 0);
  if (size == 0)
    return is_too_large ? refuse(413)
                        : send(connection, (*static_cast<HttpServer::Handler*>(handler))(*request));
  // No answer can go out in the middle of a body, so the rest is passed over.
  if (!is_too_large) request->body.append(piece, size);
  return MHD_YES;
} catch (const std::exception&) {
  return MHD_NO;
}

void on_end(void* limiter, MHD_Connection* connection, void** state, MHD_RequestTerminationCode /*why*/) {
  delete static_cast<HttpRequest*>(std::exchange(*state, nullptr));
  static_cast<ConnectionLimiter*>(limiter)->renew(socket_of(connection));
}

void on_connection(void* context, MHD_Connection* connection, void** /*unused*/,
                   MHD_ConnectionNotificationCode event) {
  auto& limiter = *static_cast<ConnectionLimiter*>(context);
  if (event == MHD_CONNECTION_NOTIFY_CLOSED) return limiter.remove(socket_of(connection));
  limiter.add(socket_of(connection), address_of(connection));
}

}  // namespace

HttpServer::HttpServer(const Endpoint& address, Handler handler, Seconds request_time)
    : handler_(std::move(handler)), limiter_(std::make_unique<ConnectionLimiter>(request_time)) {
  sockaddr_storage storage{};
  const char* const host = address.host == "localhost" ? "127.0.0.1" : address.host.c_str();
  const bool is_ipv6 = uv_ip6_addr(host, address.port, reinterpret_cast<sockaddr_in6*>(&storage)) == 0;
  if (!is_ipv6 && uv_ip4_addr(host, address.port, reinterpret_cast<sockaddr_in*>(&storage)) != 0) {
    throw UsageError(
        fmt::format("http.host: expected an address such as 127.0.0.1, but got \"{}\"", address.host));
  }
  // There is room for the connections that are cut and not yet closed.
  constexpr unsigned max_connections = 2 * ConnectionLimiter::max_connections;
  daemon_ = MHD_start_daemon(
      MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC | (is_ipv6 ? MHD_USE_DUAL_STACK : MHD_NO_FLAG), address.port,
      nullptr, nullptr, on_request, &handler_, MHD_OPTION_SOCK_ADDR, &storage, MHD_OPTION_NOTIFY_COMPLETED,
      on_end, limiter_.get(), MHD_OPTION_NOTIFY_CONNECTION, on_connection, limiter_.get(),
      MHD_OPTION_CONNECTION_LIMIT, max_connections, MHD_OPTION_CONNECTION_MEMORY_LIMIT, connection_memory,
      MHD_OPTION_END);
  if (daemon_) return;
  const std::string reason = last_socket_error();
  throw UsageError(fmt::format("http.port: cannot listen on {}: {}", address.text(), reason));
}

HttpServer::~HttpServer() {
  MHD_stop_daemon(daemon_);
}

std::uint16_t HttpServer::port() const {
  return MHD_get_daemon_info(daemon_, MHD_DAEMON_INFO_BIND_PORT)->port;
}

}  // namespace sluice
