// Bitcoin's Stratum.
#pragma once

#include "net/protocols/common/dialect.h"

namespace sluice {

DialectKind bitcoin_dialect();
std::unique_ptr<DemoDialect> make_bitcoin_demo(const Algorithm& algorithm);

// A job from the parameters of "mining.notify". Its rolls count extranonce2. Throws ProtocolError.
Job read_bitcoin_job(const Json& params, const Bytes& extranonce1, std::size_t extranonce2_size);

}  // namespace sluice
