// Iron Fish Stratum, version 3. It is not JSON-RPC: arguments are in "body", and replies have methods too.
#pragma once

#include "net/protocols/common/dialect.h"

namespace sluice {

DialectKind ironfish_dialect();
std::unique_ptr<DemoDialect> make_ironfish_demo(const Algorithm& algorithm);

}  // namespace sluice
