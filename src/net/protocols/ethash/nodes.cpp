#include <fmt/format.h>

#include "net/protocols/ethash/jobs.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

class EthashNode final : public GetWorkNode {
 public:
  using GetWorkNode::GetWorkNode;

 private:
  Job read_job(const Json& work) const override {
    return read_ethash_job(algorithm(), work[0], work[1], work[3]);
  }
};

// Ravencoin's, and its forks', of which only Firo's takes the wallet in the request. The node builds the
// block, and knows it by its header's hash.
template <bool TakesWallet>
class RavencoinNode final : public NodeDialect {
 public:
  using NodeDialect::NodeDialect;

  // The node renews its template by itself.
  NodeRequest poll(bool /*renew*/) override {
    return rpc_request("/", "getblocktemplate",
                       TakesWallet ? Json::array({Json::object(), wallet()}) : Json::array());
  }

  NodeReaction receive(const Json& reply) override {
    if (const auto error = error_of(reply)) {
      throw ProtocolError(fmt::format(
          "the node has no work (\"{}\"). It must have peers, and have finished syncing", *error));
    }
    const Json& work = reply["result"];
    if (work["pprpcheader"].is_null()) {
      throw ProtocolError(
          "the node's template has no pprpcheader. Put miningaddress=WALLET into the node's configuration. "
          "Some nodes, such as Meowcoin's, serve only pools");
    }
    Job job = read_ethash_job(algorithm(), work["pprpcheader"], {}, work["height"]);
    job.target = read_target(work["target"]);
    // The node looks it up as a string.
    job.id = read_id(work["pprpcheader"], "the template's header");
    return {.job = std::move(job), .tip = work["height"].text() + work["previousblockhash"].text()};
  }

  NodeRequest submission(const Share& block) const override {
    return rpc_request("/", "pprpcsb",
                       Json::array({block.job->id, to_hex(block.digest.mix.value_or(Hash{})),
                                    "0x" + to_hex(block.nonce_bytes())}));
  }

  // Success is true, or in Firo null. A word is a reason for refusal.
  Verdict verdict(const Json& reply) const override {
    Verdict verdict = NodeDialect::verdict(reply);
    if (const auto word = reply["result"].string()) return rejection_for(std::string(*word));
    if (reply["result"].is_null() && !error_of(reply)) return {.accepted = true};
    return verdict;
  }
};

}  // namespace

NodeKind ethash_node() {
  return {.payee = GetWorkNode::payee,
          .poll_interval = Seconds(0.5),
          .block_time = Seconds(15),
          .make = make_node<EthashNode>};
}

NodeKind ravencoin_node() {
  return {.payee = "the node's miningaddress",
          .needs_password = true,
          .poll_interval = Seconds(0.5),
          .block_time = Seconds(60),
          .make = make_node<RavencoinNode<false>>};
}

NodeKind firo_node() {
  return {.payee = "the wallet address",
          .needs_wallet = true,
          .calls_new_blocks_duplicate = true,
          .poll_interval = Seconds(0.5),
          .block_time = Seconds(150),
          .make = make_node<RavencoinNode<true>>};
}

}  // namespace sluice
