#include "net/protocols/common/node_dialect.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace sluice {

Verdict NodeDialect::verdict(const Json& reply) const {
  Verdict verdict = verdict_in(reply);
  // JSON-RPC's internal error, Bitcoin's "warming up", and CryptoNote's "busy".
  const auto code = reply["error"]["code"].number();
  if (code == -32603 || code == -28 || code == -9 || verdict.reason == "BUSY")
    throw ProtocolError(fmt::format("the node says \"{}\"", verdict.reason));
  if (!error_of(reply) && std::ranges::count(reply.members(), "result", &Json::Member::key) == 0)
    throw ProtocolError("the node's reply has no result");
  return verdict;
}

NodeReaction GetWorkNode::receive(const Json& reply) {
  if (const auto error = error_of(reply)) {
    throw ProtocolError(fmt::format(
        "the node has no work (\"{}\"). It must have finished syncing, have mining on, and have an address "
        "for the reward",
        *error));
  }
  const Json& work = reply["result"];
  Job job = read_job(work);
  job.target = read_target(work[2]);
  job.id = to_hex(read_hash(work[0], "the work's header"));
  if (work[3].is_null()) return {.job = std::move(job)};
  return {.job = std::move(job), .tip = work[3].text()};
}

NodeRequest GetWorkNode::submission(const Share& block) const {
  const Hash proof = block.digest.mix.value_or(block.digest.hash);
  return rpc_request(
      "/", "eth_submitWork",
      Json::array({"0x" + to_hex(block.nonce_bytes()), "0x" + block.job->id, "0x" + to_hex(proof)}));
}

std::string stalled_node_warning(Seconds time) {
  return fmt::format("the node's chain has not moved for {}. Check that it has peers, and that mining is on",
                     format_duration(time));
}

}  // namespace sluice
