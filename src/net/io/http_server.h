#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/clock.h"
#include "base/endpoint.h"

struct MHD_Daemon;

namespace sluice {

struct HttpRequest {
  std::string method;
  std::string path;
  std::optional<std::string> authorization;
  std::string body;
  std::optional<std::string> host;
  std::optional<std::string> origin;
};

struct HttpResponse {
  unsigned status = 200;
  std::string type;
  std::string body;
  bool is_for_any_site = false;  // CORS: whether a browser lets other sites' pages read it.
};

class ConnectionLimiter;

// Serves on a thread of its own, so that no client can hold up the loop. The handler runs there too.
class HttpServer {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  // Throws UsageError if it cannot listen there.
  HttpServer(const Endpoint& address, Handler handler, Seconds request_time = Seconds{10});
  ~HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;

  std::uint16_t port() const;

 private:
  Handler handler_;
  std::unique_ptr<ConnectionLimiter> limiter_;
  MHD_Daemon* daemon_ = nullptr;
};

}  // namespace sluice
