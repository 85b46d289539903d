#include "settings/pool.h"

#include <algorithm>

#include "base/text.h"
#include "base/version.h"

namespace sluice {

bool PoolSettings::has_devices_of(const PoolSettings& other) const {
  return std::is_permutation(devices.begin(), devices.end(), other.devices.begin(), other.devices.end());
}

std::string PoolSettings::agent() const {
  return user_agent.value_or(std::string(sluice::user_agent()));
}

bool PoolSettings::is_nicehash() const {
  return nicehash || lower_case(address.host).find("nicehash.com") != std::string::npos;
}

}  // namespace sluice
