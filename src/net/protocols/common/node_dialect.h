// A node's dialect turns its replies into jobs, and blocks into requests. It has no socket and no clock.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "net/protocols/common/dialect.h"

namespace sluice {

struct NodeRequest {
  std::string path;
  Json body;  // Null for a GET.
};

NodeRequest rpc_request(std::string path, std::string_view method, Json params);

// What follows from one reply in a round of polling.
struct NodeReaction {
  std::optional<NodeRequest> next;  // The round goes on with this.
  std::optional<Job> job;           // Not clean, if it only renews the job before.
  std::optional<std::string> warning;
};

// The miner's side of one session with a node.
class NodeDialect {
 public:
  virtual ~NodeDialect() = default;

  // Begins a round. With `renew`, a job is wanted even if the chain has not moved.
  virtual NodeRequest poll(bool renew) = 0;

  // The reply to the round's last request. Throws ProtocolError, for a node that has no work too.
  virtual NodeReaction receive(const Json& reply) = 0;

  virtual NodeRequest submission(const Share& block) const = 0;
  virtual Verdict verdict(const Json& reply) const = 0;
};

// A row in the table of node dialects.
struct NodeKind {
  std::string_view name;   // As in Algorithm::dialect.
  std::string_view payee;  // For people: who gets the reward.
  bool needs_wallet = false;
  Seconds poll_interval{};
  std::unique_ptr<NodeDialect> (*make)(const Algorithm&, const std::string& wallet) = nullptr;
};

// Throws UsageError unless the settings tell the algorithm, and the wallet if the node needs one.
const NodeKind& node_kind_for(const PoolSettings& node);

}  // namespace sluice
