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

std::string stalled_node_warning(Seconds time) {
  return fmt::format("the node's chain has not moved for {}. Check that it has peers, and that mining is on",
                     format_duration(time));
}

}  // namespace sluice
