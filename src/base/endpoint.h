#pragma once

#include <cstdint>
#include <string>

namespace sluice {

struct Endpoint {
  std::string host;  // A name or an address; IPv6 without brackets.
  std::uint16_t port = 0;

  std::string bracketed_host() const;
  std::string text() const;  // "host:port", or "[::1]:port".
  bool operator==(const Endpoint&) const = default;
};

}  // namespace sluice
