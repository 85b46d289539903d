// XELIS's pools, and its node.
#pragma once

#include <memory>
#include <string>

#include "net/protocols/common/dialect.h"

namespace sluice {

DialectKind xelis_dialect();
DialectKind xelis_getwork_dialect();
std::unique_ptr<DemoDialect> make_xelis_demo(const Algorithm& algorithm);

// Both want the rig's name apart from the wallet, and never empty.
struct XelisLogin {
  explicit XelisLogin(const PoolSettings& pool);

  std::string wallet;
  std::string rig;
};

// The parts of the work that a pool gives once for many jobs.
struct XelisPayee {
  Hash extranonce{};
  Hash public_key{};
};

// From the parameters of "mining.notify". The difficulty counts hashes. Throws ProtocolError.
Job read_xelis_job(const Algorithm& algorithm, const Json& params, const XelisPayee& payee,
                   double difficulty);
// Throws AlgorithmError if this names another version of the hash.
void check_xelis_version(const Json& value);

}  // namespace sluice
