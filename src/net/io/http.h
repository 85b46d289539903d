#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>

#include "base/endpoint.h"
#include "net/io/certificate.h"
#include "net/io/curl_driver.h"
#include "net/io/lookup.h"
#include "net/io/loop.h"

namespace sluice {

struct HttpReply {
  long status = 0;
  std::string body;
  std::string error;  // If no whole reply came.
};

struct HttpSite {
  Endpoint address;
  std::optional<TlsTrust> tls;
};

// HTTP to one server: through no proxy, with no redirects, and with a limit on replies.
// Destroying it abandons its requests, and never waits.
class HttpClient {
 public:
  struct Request {
    std::string path;
    std::string json;                  // The body of a POST. Empty for a GET.
    std::optional<std::string> login;  // "user:password", for Basic authentication.
  };
  using OnReply = std::function<void(const HttpReply&)>;

  // The look-up of the name may take `timeout`, and so may each request.
  HttpClient(Loop& loop, HttpSite site, Seconds timeout);
  ~HttpClient();

  // `on_reply` comes from the loop, and may destroy the client.
  void send(Request request, OnReply on_reply);

 private:
  struct Exchange;

  void take_addresses(const LookupResult& found);
  void start(Exchange& exchange);
  void finish(Exchange& exchange, const std::string& error);

  HttpSite site_;
  std::optional<CertificateCheck> certificate_check_;
  Seconds timeout_;
  Loop& loop_;
  std::optional<Lookup> lookup_;
  std::optional<std::string> addresses_;  // Once found, as CURLOPT_RESOLVE takes them.
  std::list<Exchange> exchanges_;
  CurlDriver driver_;  // Last, as it must let go of the exchanges before they are freed.
  Lifetime lifetime_;
};

}  // namespace sluice
