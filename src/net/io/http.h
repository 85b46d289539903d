#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/endpoint.h"
#include "net/io/certificate.h"
#include "net/io/loop.h"

namespace sluice {

struct HttpReply {
  long status = 0;
  std::string body;
  std::string error;  // Set if no complete reply came.
};

// HTTP requests to one server, with no proxy, no redirects, and a limit on the size of a reply. Destroying
// the client abandons its requests, and never waits.
class HttpClient {
 public:
  struct Request {
    std::string path;
    std::string json;                  // The body of a POST. Empty for a GET.
    std::optional<std::string> login;  // "user:password", for Basic authentication.
  };
  using OnReply = std::function<void(const HttpReply&)>;

  virtual ~HttpClient() = default;
  // `on_reply` is called from the loop, and may destroy the client.
  virtual void send(Request request, OnReply on_reply) = 0;
};

// It speaks HTTPS if `tls` is set. The DNS lookup may take `timeout`, and so may each request.
std::unique_ptr<HttpClient> make_http_client(Loop& loop, const Endpoint& server,
                                             const std::optional<TlsTrust>& tls, Seconds timeout);

}  // namespace sluice
