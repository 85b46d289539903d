#include "net/protocols/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"

namespace sluice {

const std::vector<Protocol>& protocols() {
  // CryptoNote takes any wallet, so it comes after the protocols that recognize their own.
  static const std::vector<Protocol> table{
      {"webchain", {webchain_dialect()}, webchain_node()},
      {"quantus", {quantus_dialect()}},
      {"cryptonote", {cryptonote_dialect()}, cryptonote_node()},
      {"bitcoin", {bitcoin_dialect()}},
      {"kawpow", {kawpow_dialect()}, ravencoin_node()},
      {"firo", {kawpow_dialect()}, firo_node()},
      {"ethash", {ethereum_stratum_dialect(), eth_proxy_dialect()}, ethash_node()},
      {"zano", {zano_dialect()}},
      {"ergo", {ergo_dialect(), ergo_scaled_dialect()}, ergo_node()},
      {"xelis", {xelis_dialect(), xelis_getwork_dialect()}},
      {"ironfish", {ironfish_dialect()}},
      {"karlsen", {karlsen_dialect()}},
      {"conflux", {conflux_dialect()}},
  };
  return table;
}

namespace {

const Protocol& protocol_for(const PoolSettings& pool) {
  const auto protocol = std::ranges::find_if(protocols(), [&](const Protocol& it) {
    return pool.algorithm ? it.name == pool.algorithm->dialect
                          : it.dialects.front().recognizes_wallet(pool.user);
  });
  if (protocol == protocols().end())
    throw UsageError(fmt::format("sluice has no pool protocol for {}", pool.algorithm->name));
  return *protocol;
}

// Other miners' schemes, such as stratum2+tcp://, name one of these whatever the coin.
bool is_ethereum_key(std::string_view key) {
  return key == ethereum_stratum_dialect().key || key == eth_proxy_dialect().key;
}

}  // namespace

std::vector<const DialectKind*> dialects_for(const PoolSettings& pool) {
  const std::vector<DialectKind>& all = protocol_for(pool).dialects;
  const std::string wanted = lower_case(pool.dialect.value_or(""));
  const bool takes_any = !pool.dialect || (is_ethereum_key(wanted) && !is_ethereum_key(all.front().key));
  const auto for_nodes = std::ranges::find_if(all, &DialectKind::is_for_nodes);
  if (pool.daemon && for_nodes != all.end()) return {&*for_nodes};
  std::vector<const DialectKind*> kinds;
  std::vector<std::string> keys;
  for (const DialectKind& kind : all) {
    keys.emplace_back(kind.key);
    if ((takes_any && !kind.only_by_name && !kind.is_for_nodes) || kind.key == wanted) kinds.push_back(&kind);
  }
  if (kinds.empty())
    throw UsageError(fmt::format("dialect: for this algorithm the choices are {}", join(keys)));
  return kinds;
}

const DialectKind& dialect_for(const PoolSettings& pool) {
  return *dialects_for(pool).front();
}

bool is_polled(const PoolSettings& pool) {
  return pool.daemon && !dialect_for(pool).is_for_nodes;
}

const NodeKind& node_kind_for(const PoolSettings& node) {
  const auto error = [&](std::string_view problem) {
    return UsageError(fmt::format("node {}: {}", node.address.text(), problem));
  };
  // A block's version would be a poor guide: each coin numbers its own.
  const Algorithm* const algorithm = likely_algorithm(node);
  if (algorithm == nullptr)
    throw error("a node does not name its algorithm. Give it with -a, such as -a cn/r");
  const std::optional<NodeKind>& kind = protocol_for(node).node;
  if (!kind) {
    throw error(
        fmt::format("sluice cannot mine {} solo over HTTP. If the node or a bridge to it has a Stratum port, "
                    "give that as a pool: stratum+tcp://HOST:PORT",
                    algorithm->name));
  }
  if (kind->needs_wallet && node.user.empty()) {
    throw error("give the address that gets the reward with -u, or as \"user\"");
  }
  return *kind;
}

const Algorithm* likely_algorithm(const PoolSettings& pool) {
  return pool.algorithm ? pool.algorithm : dialect_for(pool).fallback_algorithm;
}

}  // namespace sluice
