// The pools and nodes of Ethash and its ProgPoW relatives.
#pragma once

#include "net/protocols/common/dialect.h"
#include "net/protocols/common/node_dialect.h"

namespace sluice {

DialectKind kawpow_dialect();
DialectKind ethereum_stratum_dialect();
DialectKind eth_proxy_dialect();
DialectKind zano_dialect();

std::unique_ptr<DemoDialect> make_kawpow_demo(const Algorithm& algorithm);
std::unique_ptr<DemoDialect> make_ethereum_stratum_demo(const Algorithm& algorithm);
std::unique_ptr<DemoDialect> make_eth_proxy_demo(const Algorithm& algorithm);

NodeKind ethash_node();
NodeKind ravencoin_node();
NodeKind firo_node();

}  // namespace sluice
