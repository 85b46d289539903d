#include "settings/pool.h"

#include <fmt/format.h>

#include "base/text.h"
#include "base/version.h"

namespace sluice {

std::string Endpoint::bracketed_host() const {
  return host.find(':') == std::string::npos ? host : '[' + host + ']';
}

std::string Endpoint::text() const {
  return fmt::format("{}:{}", bracketed_host(), port);
}

std::string PoolSettings::agent() const {
  return user_agent.value_or(std::string(sluice::user_agent()));
}

bool PoolSettings::is_nicehash() const {
  return nicehash || lower_case(address.host).find("nicehash.com") != std::string::npos;
}

}  // namespace sluice
