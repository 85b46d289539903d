#include "net/protocols/common/stratum.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "net/io/limits.h"
#include "net/protocols/common/fields.h"

namespace sluice {
namespace {

constexpr std::uint64_t subscribe_id = 1;
constexpr std::uint64_t authorize_id = 2;

Json answer(const Json& call, const Json& result) {
  return Json::object({{"id", call["id"]}, {"result", result}, {"error", nullptr}});
}

// Pools write these numbers with quotes or without.
std::optional<std::uint64_t> whole_number(const Json& value) {
  return value.string() ? parse_whole(*value.string()) : value.unsigned_integer();
}

Reaction read_redirect(const Json& params) {
  const std::optional<std::uint64_t> port = whole_number(params[1]);
  if ((!params[0].is_null() && !params[0].string()) ||
      (!params[1].is_null() && (!port || *port > UINT16_MAX))) {
    return {.complaint = "ignored a malformed request to reconnect"};
  }
  Redirect redirect{.wait = Seconds(std::min(whole_number(params[2]).value_or(0), limits::redirect_seconds))};
  if (!params[0].string().value_or("").empty()) redirect.host = *params[0].string();
  if (port > 0U) redirect.port = static_cast<std::uint16_t>(*port);
  return {.redirect = redirect};
}

}  // namespace

Target target_of_difficulty(double difficulty) {
  return Target::of_fraction(0xffff / difficulty * 0x1p-48);
}

Json StratumDialect::greeting() {
  return request("mining.subscribe", subscription_params());
}

Json StratumDialect::subscription_params() const {
  return Json::array().push(pool_.agent());
}

Json StratumDialect::request(std::string_view method, Json params) {
  return Json::object({{"id", ++last_id_}, {"method", method}, {"params", std::move(params)}});
}

Reaction StratumDialect::receive(const Json& message) {
  const auto method = message["method"].string();
  return method ? take_call(*method, message) : take_reply(message);
}

Verdict StratumDialect::verdict(const Json& reply) const {
  Verdict verdict = verdict_in(reply, reply["reject-reason"].string().value_or("the pool gives no reason"));
  const Json& error = reply["error"];
  const auto code = (error.is_array() ? error[0] : error["code"]).unsigned_integer();
  verdict.ends_session = code == 24U || code == 25U;  // Not authorized, not subscribed.
  return verdict;
}

Reaction StratumDialect::take_reply(const Json& reply) {
  // What remains are answers to optional requests, which pools are free to refuse.
  if (stage_ == Stage::logged_in) return {};
  const auto error = error_of(reply);
  if (error) throw ProtocolError(fmt::format("the pool says \"{}\"", *error));
  const Json& result = reply["result"];
  const auto id = whole_number(reply["id"]);

  if (stage_ == Stage::subscribing && id == subscribe_id) {
    if (!result.is_array()) throw ProtocolError("the pool refuses the subscription");
    set_extranonce(result[1], result[2]);
    stage_ = Stage::authorizing;
    if (!early_notice_.is_null()) take_job(std::exchange(early_notice_, {}));
    return {.to_send = {request("mining.authorize", Json::array({pool_.user, pool_.password}))}};
  }
  if (stage_ != Stage::authorizing || id != authorize_id) return {};
  if (result.boolean() != true) throw ProtocolError("the pool refuses the user name or the password");
  stage_ = Stage::logged_in;
  Reaction reaction{.logged_in = true, .job = std::exchange(early_job_, std::nullopt)};
  if (pool_.extranonce_subscribe || pool_.is_nicehash()) {
    reaction.to_send.push_back(request("mining.extranonce.subscribe", Json::array()));
  }
  return reaction;
}

Reaction StratumDialect::take_call(std::string_view method, const Json& message) {
  const Json& params = message["params"];
  if (method == "mining.notify") return take_job(params);
  if (method == "mining.set_difficulty") return take_difficulty(params[0]);
  if (method == "mining.ping") return {.to_send = {answer(message, "pong")}};
  if (method == "client.get_version") return {.to_send = {answer(message, pool_.agent())}};
  if (method == "client.show_message") return {.notice = std::string(params[0].string().value_or(""))};
  if (method == "client.reconnect") return read_redirect(params);
  if (method == "mining.set_extranonce") set_extranonce(params[0], params[1]);
  return {};
}

Reaction StratumDialect::take_job(const Json& params) {
  if (stage_ == Stage::logged_in) return {.job = read_job(params)};
  if (stage_ == Stage::subscribing) {
    early_notice_ = params;
  } else {
    early_job_ = read_job(params);
  }
  return {};
}

Reaction StratumDialect::take_difficulty(const Json& value) {
  if (value.number() > 0.0) {
    difficulty_ = *value.number();
    return {};
  }
  return {.complaint = fmt::format("ignored the difficulty {}, which is no positive number; it stays {}",
                                   printable(value.text(), 40), format_difficulty(difficulty_))};
}

}  // namespace sluice
