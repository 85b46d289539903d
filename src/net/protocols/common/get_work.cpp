#include "net/protocols/common/get_work.h"

#include <fmt/format.h>

#include "net/protocols/common/fields.h"

namespace sluice {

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

}  // namespace sluice
