#include "net/protocols/common/node_dialect.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/errors.h"
#include "net/protocols/cryptonote/node.h"
#include "net/protocols/webchain/node.h"

namespace sluice {

NodeRequest rpc_request(std::string path, std::string_view method, Json params) {
  return {std::move(path),
          Json::object({{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", std::move(params)}})};
}

const NodeKind& node_kind_for(const PoolSettings& node) {
  static const std::array table{cryptonote_node(), webchain_node()};

  const auto error = [&](std::string_view problem) {
    return UsageError(fmt::format("node {}: {}", node.address.text(), problem));
  };
  // A block's version would be a poor guide: each coin numbers its own.
  const Algorithm* const algorithm = likely_algorithm(node);
  if (algorithm == nullptr)
    throw error("a node does not name its algorithm. Give it with -a, such as -a cn/r");
  const auto kind = std::ranges::find(table, algorithm->dialect, &NodeKind::name);
  if (kind == table.end()) throw error(fmt::format("sluice cannot mine {} solo", algorithm->name));
  if (kind->needs_wallet && node.user.empty()) {
    throw error("give the address that gets the reward with -u, or as \"user\"");
  }
  return *kind;
}

}  // namespace sluice
