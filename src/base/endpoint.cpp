#include "base/endpoint.h"

#include <fmt/format.h>

namespace sluice {

std::string Endpoint::bracketed_host() const {
  return host.find(':') == std::string::npos ? host : '[' + host + ']';
}

std::string Endpoint::text() const {
  return fmt::format("{}:{}", bracketed_host(), port);
}

}  // namespace sluice
