// What XELIS's pools and its node have in common.
#pragma once

#include <string>

#include "net/protocols/dialects.h"

namespace sluice {

// Pools and the node want the rig's name apart from the wallet, and never empty.
struct XelisLogin {
  explicit XelisLogin(const PoolSettings& pool);

  std::string wallet;
  std::string rig;
};

// Throws AlgorithmError if this names another version of the hash.
void check_xelis_version(const Json& value);

}  // namespace sluice
