// libFuzzer target. Each line of an input is a message to the dialect that SLUICE_FUZZ_TARGET names.
#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "net/pool/password_mask.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

// A target is named as its transcript is: for a dialect's key, or for a protocol and "-node".
PoolSettings target_pool() {
  const std::string_view target = std::getenv("SLUICE_FUZZ_TARGET");
  PoolSettings pool;
  pool.daemon = target.ends_with("-node");
  const Protocol& protocol = *std::ranges::find_if(protocols(), [&](const Protocol& it) {
    return pool.daemon ? target == std::string(it.name) + "-node"
                       : std::ranges::count(it.dialects, target, &DialectKind::key) > 0;
  });
  if (!pool.daemon) pool.dialect = target;
  pool.algorithm = &*std::ranges::find(algorithms(), protocol.name, &Algorithm::dialect);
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
  PoolQuirks memory;
  const auto dialect = dialect_for(pool).make(pool, memory);
  dialect->greeting();
  for (const auto& line : split(text, '\n')) {
    const Json message = Json::parse(line);
    printable(mask_password(message.text(), pool.password), 300);
    const Reaction reaction = dialect->receive(message);
    for (const Json& reply : reaction.to_send) reply.text();
    if (reaction.job) dialect->submission(share_of(*reaction.job)).message.text();
    if (reaction.poll_in) dialect->poll();
    dialect->keepalive();
  }
}

void talk_to_node(const PoolSettings& node, std::string_view text) {
  const auto dialect = node_kind_for(node).make(*node.algorithm, node.user);
  dialect->poll(true);
  for (const auto& line : split(text, '\n')) {
    const Json reply = Json::parse(line);
    try {
      dialect->verdict(reply);
    } catch (const ProtocolError&) {
      // It is no verdict, but may still be work.
    }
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
