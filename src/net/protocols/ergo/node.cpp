#include <fmt/format.h>

#include "net/protocols/ergo/ergo.h"

namespace sluice {
namespace {

class ErgoNode final : public NodeDialect {
 public:
  using NodeDialect::NodeDialect;

  // A candidate never grows old: the node itself renews it.
  NodeRequest poll(bool /*renew*/) override { return {.path = "/mining/candidate"}; }

  NodeReaction receive(const Json& reply) override {
    if (const auto error = error_of(reply)) {
      throw ProtocolError(fmt::format(
          "the node has no work: it says \"{}\". It must be synced, and have ergo.node.mining = true",
          *error));
    }
    if (!reply["msg"].is_null() && reply["h"].is_null())
      throw AlgorithmError("the node's chain still uses the first Autolykos, which sluice does not support");
    Job job = read_ergo_job(algorithm(), reply["msg"], reply["h"], reply["b"]);
    job.id = to_hex(ByteView(job.input).first(4));
    return {.job = std::move(job), .tip = reply["h"].text()};
  }

  NodeRequest submission(const Share& block) const override {
    return {"/mining/solution", Json::object({{"n", to_hex(block.nonce_bytes())}})};
  }

  Verdict verdict(const Json& reply) const override {
    const auto error = error_of(reply);
    return error ? rejection_for(*error) : Verdict{.accepted = true};
  }
};

}  // namespace

NodeKind ergo_node() {
  return {.payee = "the node's own key, or its miningPubKeyHex",
          .poll_interval = Seconds(0.25),
          .block_time = Seconds(120),
          .make = make_node<ErgoNode>};
}

}  // namespace sluice
