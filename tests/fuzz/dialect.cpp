// libFuzzer target. Each line of an input is a message to the dialect that SLUICE_FUZZ_TARGET names.
#include <cstdlib>
#include <map>

#include "base/text.h"
#include "net/pool/password_mask.h"
#include "net/protocols/common/node_dialect.h"

namespace sluice {
namespace {

PoolSettings target_pool() {
  const std::map<std::string, std::string_view> algorithms{
      {"webchain", "lyra2v2-webchain"}, {"cryptonote", "cn/r"},  {"bitcoin", "sha256d"}, {"kawpow", "kawpow"},
      {"ethereum-stratum", "etchash"},  {"eth-proxy", "etchash"}};
  const std::string_view target = std::getenv("SLUICE_FUZZ_TARGET");
  PoolSettings pool;
  pool.daemon = target.ends_with("-node");
  pool.dialect = target.substr(0, target.rfind("-node"));
  pool.algorithm = find_algorithm(algorithms.at(*pool.dialect));
  pool.user = "0x12ab12ab12ab12ab12ab12ab12ab12ab12ab12ab";
  pool.password = "secret";
  return pool;
}

// Does with a job what the miner would, short of hashing, and stops at one that a worker could not take.
Share share_of(const Job& job) {
  Share share{.job = JobIssuer().issue(job),
              .roll = job.nonce_space.rolls - 1,
              .nonce = job.nonce_space.prefix,
              .digest = {.mix = Hash{}}};
  const Algorithm& algorithm = *job.algorithm;
  const std::size_t size = share.input().size();
  if (size < algorithm.min_input || size > algorithm.max_input || job.height > algorithm.max_height ||
      (algorithm.needs_height && !job.height)) {
    std::abort();
  }
  format_difficulty(job.difficulty());
  return share;
}

void talk_to_pool(const PoolSettings& pool, std::string_view text) {
  const auto dialect = dialect_for(pool).make(pool);
  dialect->greeting();
  for (const auto& line : split(text, '\n')) {
    const Json message = Json::parse(line);
    printable(mask_password(message.text(), pool.password), 300);
    if (dialect->is_verdict(message)) dialect->verdict(message);
    const Reaction reaction = dialect->receive(message);
    for (const Json& reply : reaction.to_send) reply.text();
    if (reaction.job) dialect->submission(share_of(*reaction.job)).text();
    dialect->keepalive();
  }
}

void talk_to_node(const PoolSettings& node, std::string_view text) {
  const auto dialect = node_kind_for(node).make(*node.algorithm, node.user);
  dialect->poll(true);
  for (const auto& line : split(text, '\n')) {
    const Json reply = Json::parse(line);
    dialect->verdict(reply);
    const NodeReaction reaction = dialect->receive(reply);
    if (reaction.job) dialect->submission(share_of(*reaction.job)).body.text();
    if (!reaction.next) dialect->poll(false);
  }
}

}  // namespace
}  // namespace sluice

// Any other exception is a finding.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
  static const sluice::PoolSettings pool = sluice::target_pool();
  (pool.daemon ? sluice::talk_to_node : sluice::talk_to_pool)(pool, {data, size});
  return 0;
} catch (const sluice::JsonError&) {
  return 0;
} catch (const sluice::ProtocolError&) {
  return 0;
}
