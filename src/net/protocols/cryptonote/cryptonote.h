// CryptoNight pools, and monerod with its forks.
#pragma once

#include "net/protocols/common/dialect.h"
#include "net/protocols/common/node_dialect.h"

namespace sluice {

DialectKind cryptonote_dialect();
std::unique_ptr<DemoDialect> make_cryptonote_demo(const Algorithm& algorithm);
NodeKind cryptonote_node();

}  // namespace sluice
