// Every pool dialect and every kind of node. Each is defined in its protocol's folder, and listed in
// table.cpp.
#pragma once

#include "net/protocols/common/dialect.h"
#include "net/protocols/common/node_dialect.h"

namespace sluice {

DialectKind bitcoin_dialect();
DialectKind conflux_dialect();
DialectKind cryptonote_dialect();
DialectKind ergo_dialect();
DialectKind ergo_scaled_dialect();
DialectKind eth_proxy_dialect();
DialectKind ethereum_stratum_dialect();
DialectKind ironfish_dialect();
DialectKind karlsen_dialect();
DialectKind kawpow_dialect();
DialectKind quantus_dialect();
DialectKind webchain_dialect();
DialectKind xelis_dialect();
DialectKind xelis_getwork_dialect();
DialectKind zano_dialect();

NodeKind cryptonote_node();
NodeKind ergo_node();
NodeKind ethash_node();
NodeKind firo_node();
NodeKind ravencoin_node();
NodeKind webchain_node();

}  // namespace sluice
