// The table of protocols, and the functions that search it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "net/protocols/common/dialect.h"
#include "net/protocols/common/node_dialect.h"

namespace sluice {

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
