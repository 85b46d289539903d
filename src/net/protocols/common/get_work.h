// What nodes of "eth_getWork" and "eth_submitWork" have in common.
#pragma once

#include "net/protocols/common/node_dialect.h"

namespace sluice {

class GetWorkNode : public NodeDialect {
 public:
  using NodeDialect::NodeDialect;

  static constexpr std::string_view payee = "the address that is set in the node";

  // The node renews its work by itself.
  NodeRequest poll(bool /*renew*/) final { return rpc_request("/", "eth_getWork", Json::array()); }
  NodeReaction receive(const Json& reply) final;
  NodeRequest submission(const Share& block) const final;

 private:
  // All but its id, which is the first element, and its target, which is the third.
  virtual Job read_job(const Json& work) const = 0;
};

}  // namespace sluice
