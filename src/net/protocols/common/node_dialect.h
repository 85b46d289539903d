// A node's dialect turns its replies into jobs, and blocks into requests. It has no socket and no clock.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "net/protocols/common/dialect.h"
#include "net/protocols/common/fields.h"

namespace sluice {

struct NodeRequest {
  std::string path;
  Json body;  // Null for a GET.
};

inline NodeRequest rpc_request(std::string path, std::string_view method, Json params) {
  return {std::move(path),
          Json::object({{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", std::move(params)}})};
}

// What one reply to a poll leads to.
struct NodeReaction {
  std::optional<NodeRequest> next;  // The poll needs this further request.
  std::optional<Job> job;           // The node's work, which may be the same as before.
  std::optional<std::string> tip;   // Changes when the chain moves. Unset if the node does not tell.
  std::optional<std::string> warning;
};

// The miner's side of one session with a node.
class NodeDialect {
 public:
  NodeDialect(const Algorithm& algorithm, std::string wallet)
      : algorithm_(algorithm), wallet_(std::move(wallet)) {}
  virtual ~NodeDialect() = default;

  // The first request of a poll. With `renew`, a job is wanted even if the chain has not moved.
  virtual NodeRequest poll(bool renew) = 0;

  // Reads the reply to the poll's latest request. A reply with a failing HTTP status comes here only if it
  // has an "error". Throws ProtocolError if the reply is wrong, or the node has no work.
  virtual NodeReaction receive(const Json& reply) = 0;

  virtual NodeRequest submission(const Share& block) const = 0;
  // Throws ProtocolError if the reply is no verdict on the block, as when the node is busy.
  virtual Verdict verdict(const Json& reply) const;

 protected:
  const Algorithm& algorithm() const { return algorithm_; }
  const std::string& wallet() const { return wallet_; }

 private:
  const Algorithm& algorithm_;
  std::string wallet_;
};

// What the nodes that speak "eth_getWork" and "eth_submitWork" have in common.
class GetWorkNode : public NodeDialect {
 public:
  using NodeDialect::NodeDialect;

  static constexpr std::string_view payee = "the address that is set in the node";

  // The node renews its work by itself.
  NodeRequest poll(bool /*renew*/) final { return rpc_request("/", "eth_getWork", Json::array()); }
  NodeReaction receive(const Json& reply) final;
  NodeRequest submission(const Share& block) const final;

 private:
  // Reads all but the job's id and target, which are the first and third elements.
  virtual Job read_job(const Json& work) const = 0;
};

struct NodeKind {
  std::string_view payee;  // Who gets the reward, for the log.
  bool needs_wallet = false;
  bool needs_password = false;  // -u and -p are the RPC login, unless the URL has one.
  bool calls_new_blocks_duplicate = false;
  Seconds poll_interval{};
  Seconds block_time{};
  std::unique_ptr<NodeDialect> (*make)(const Algorithm&, const std::string& wallet) = nullptr;
};

std::string stalled_node_warning(Seconds time);

template <class Kind>
std::unique_ptr<NodeDialect> make_node(const Algorithm& algorithm, const std::string& wallet) {
  return std::make_unique<Kind>(algorithm, wallet);
}

}  // namespace sluice
