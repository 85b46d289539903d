#include "settings/pool.h"

#include "base/text.h"
#include "base/version.h"

namespace sluice {

std::string PoolSettings::agent() const {
  return user_agent.value_or(std::string(sluice::user_agent()));
}

bool PoolSettings::is_nicehash() const {
  return nicehash || lower_case(address.host).find("nicehash.com") != std::string::npos;
}

}  // namespace sluice
