#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include "base/endpoint.h"
#include "net/io/connection_limiter.h"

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
  bool is_for_any_site = false;  // Whether a browser lets other sites' pages read it.
};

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
  ConnectionLimiter callers_;
  MHD_Daemon* daemon_ = nullptr;
};

}  // namespace sluice
