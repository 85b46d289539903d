#include "settings/pool.h"

#include <fmt/core.h>

#include "base/text.h"

namespace sluice {

std::string Endpoint::text() const {
  const bool ipv6 = host.find(':') != std::string::npos;
  return ipv6 ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

bool PoolSettings::is_nicehash() const {
  return nicehash || lower_case(address.host).find("nicehash.com") != std::string::npos;
}

}  // namespace sluice
