#include "net/protocols/common/rpc.h"

#include "net/protocols/common/limits.h"

namespace sluice {

using Support = PoolQuirks::Support;

Reaction RpcDialect::receive(const Json& message) {
  if (!message.is_object()) throw ProtocolError("the pool sent a line that is not a JSON object");
  if (!is_reply(message)) return handle(message);

  const auto id = whole_number(message["id"]);
  if (!id || shares_.erase(*id) == 0) {
    Reaction reaction = handle(message);
    note_support(message);
    return reaction;
  }
  for (const auto& [method, sent] : optional_requests_) {
    Support& support = quirks_.optional_methods[method];
    const bool was_tolerated = sent.answer == Answer::optional && sent.id < *id;
    if (was_tolerated && support == Support::unknown) support = Support::supported;
  }
  Verdict answer = verdict(message);
  answer.request_id = id;
  return {.verdict = std::move(answer)};
}

Submission RpcDialect::submission(const Share& share) {
  Json message = share_request(share);
  shares_.insert(last_id_);
  // A pool may skip a share now and then, for weeks.
  if (shares_.size() > 2 * limits::unanswered_shares) shares_.erase(shares_.begin());
  return {std::move(message), last_id_};
}

Json RpcDialect::request(std::string_view method, Json params) {
  return Json::object({{"id", ++last_id_}, {"method", method}, {"params", std::move(params)}});
}

Json RpcDialect::versioned_request(std::string_view method) {
  return Json::object({{"id", ++last_id_}, {"jsonrpc", "2.0"}, {"method", method}});
}

std::optional<Json> RpcDialect::if_supported(Json request, Answer answer) {
  const std::string method(request["method"].string().value_or(""));
  const auto [entry, is_first] = quirks_.optional_methods.emplace(method, Support::unknown);
  Support& support = entry->second;
  // This connection has outlived the one before.
  if (support == Support::unknown && answer == Answer::optional && optional_requests_.contains(method))
    support = Support::supported;
  if (!is_first && support != Support::supported) return std::nullopt;
  optional_requests_[method] = {last_id_, answer};
  return request;
}

void RpcDialect::note_support(const Json& reply) {
  const bool refuses = error_of(reply) || reply["result"].boolean() == false;
  for (const auto& [method, sent] : optional_requests_) {
    Support& support = quirks_.optional_methods[method];
    const bool is_refusal_without_id = refuses && reply["id"].is_null() && support == Support::unknown;
    if (whole_number(reply["id"]) == sent.id || is_refusal_without_id)
      support = refuses ? Support::refused : Support::supported;
  }
}

}  // namespace sluice
