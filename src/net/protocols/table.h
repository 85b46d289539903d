// The table of protocols, and the functions that search it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "net/protocols/common/dialect.h"
#include "net/protocols/common/node_dialect.h"

namespace sluice {

// Every pool dialect and every kind of node. Each is defined in its protocol's folder.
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

struct Protocol {
  std::string_view name;              // As in Algorithm::dialect.
  std::vector<DialectKind> dialects;  // Of its pools, in the order to try them.
  std::optional<NodeKind> node;       // For solo mining over HTTP.
};

const std::vector<Protocol>& protocols();

// The dialects that a pool may speak, by its algorithm or else by its wallet, in the order to try them.
// Throws UsageError if there is none.
std::vector<const DialectKind*> dialects_for(const PoolSettings& pool);
// The first of them.
const DialectKind& dialect_for(const PoolSettings& pool);

// Whether the entry is a node that is polled over HTTP. Every other entry speaks a dialect.
bool is_polled(const PoolSettings& pool);
// Throws UsageError unless the settings tell the algorithm, and the wallet if the node needs one.
const NodeKind& node_kind_for(const PoolSettings& node);

// The algorithm of a job that names none, and so most likely of the pool's first job. Null if unknown.
const Algorithm* likely_algorithm(const PoolSettings& pool);

}  // namespace sluice
