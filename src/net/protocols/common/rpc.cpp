#include "net/protocols/common/rpc.h"

#include "net/protocols/common/fields.h"
#include "net/protocols/common/limits.h"

namespace sluice {

using Standing = PoolMemory::Standing;

Reaction RpcDialect::receive(const Json& message) {
  if (!message.is_object()) throw ProtocolError("the pool sent a line that is not a JSON object");
  if (!is_reply(message)) return take(message);

  const auto id = whole_number(message["id"]);
  if (!id || shares_.erase(*id) == 0) {
    Reaction reaction = take(message);
    judge_trials(message);
    return reaction;
  }
  for (const auto& [method, trial] : trials_) {
    Standing& standing = memory_.optional_methods[method];
    const bool was_let_pass = trial.answer == Answer::optional && trial.id < *id;
    if (was_let_pass && standing == Standing::untold) standing = Standing::welcome;
  }
  Verdict answer = verdict(message);
  answer.ticket = id;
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

std::optional<Json> RpcDialect::if_welcome(Json request, Answer answer) {
  const std::string method(request["method"].string().value_or(""));
  const auto [entry, is_first] = memory_.optional_methods.emplace(method, Standing::untold);
  Standing& standing = entry->second;
  // This connection has outlived the one before.
  if (standing == Standing::untold && answer == Answer::optional && trials_.contains(method))
    standing = Standing::welcome;
  if (!is_first && standing != Standing::welcome) return std::nullopt;
  trials_[method] = {last_id_, answer};
  return request;
}

Verdict RpcDialect::verdict(const Json& reply) const {
  return verdict_in(reply);
}

void RpcDialect::judge_trials(const Json& reply) {
  const bool refuses = error_of(reply) || reply["result"].boolean() == false;
  for (const auto& [method, trial] : trials_) {
    Standing& standing = memory_.optional_methods[method];
    const bool is_nameless_refusal = refuses && reply["id"].is_null() && standing == Standing::untold;
    if (whole_number(reply["id"]) == trial.id || is_nameless_refusal)
      standing = refuses ? Standing::refused : Standing::welcome;
  }
}

}  // namespace sluice
