#pragma once

#include <cstdint>
#include <string>

namespace sluice {

struct Endpoint {
  std::string host;  // A name or an address; IPv6 without brackets.
  std::uint16_t port = 0;

  std::string bracketed_host() const { return host.find(':') == std::string::npos ? host : '[' + host + ']'; }
  // "host:port", or "[::1]:port".
  std::string text() const { return bracketed_host() + ':' + std::to_string(port); }
  bool operator==(const Endpoint&) const = default;
};

}  // namespace sluice
