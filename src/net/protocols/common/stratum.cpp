#include "net/protocols/common/stratum.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "base/text.h"
#include "net/protocols/common/fields.h"
#include "net/protocols/common/limits.h"

namespace sluice {
namespace {

constexpr std::uint64_t subscribe_id = 1;
constexpr std::uint64_t authorize_id = 2;

Json answer(const Json& call, const Json& result) {
  return Json::object({{"id", call["id"]}, {"result", result}, {"error", nullptr}});
}

Reaction read_redirect(const Json& params) {
  const std::optional<std::uint64_t> port = whole_number(params[1]);
  if ((!params[0].is_null() && !params[0].string()) ||
      (!params[1].is_null() && (!port || *port > UINT16_MAX))) {
    return {.warning = "ignored a malformed request to reconnect"};
  }
  Redirect redirect{.wait = Seconds(std::min(whole_number(params[2]).value_or(0), limits::redirect_seconds))};
  if (!params[0].string().value_or("").empty()) redirect.host = *params[0].string();
  if (port > 0U) redirect.port = static_cast<std::uint16_t>(*port);
  return {.redirect = redirect};
}

std::string canonical(std::string_view host) {
  if (host.ends_with('.')) host.remove_suffix(1);
  return lower_case(host);
}

// The last label of a name never begins with a digit.
bool is_address(std::string_view host) {
  return host.find(':') != std::string_view::npos || split(host, '.').back().find_first_of("0123456789") == 0;
}

}  // namespace

Target target_of_difficulty(double difficulty) {
  return Target::of_fraction(0xffff / difficulty * 0x1p-48);
}

Reaction handle_stratum_call(std::string_view method, const Json& message, const PoolSettings& pool) {
  const Json& params = message["params"];
  if (method == "mining.ping") return {.to_send = {answer(message, "pong")}};
  if (method == "client.get_version") return {.to_send = {answer(message, pool.agent())}};
  if (method == "client.show_message") return {.pool_message = std::string(params[0].string().value_or(""))};
  if (method == "client.reconnect") return read_redirect(params);
  return {};
}

Json StratumDialect::greeting() {
  return request("mining.subscribe", subscription_params());
}

std::string StratumDialect::login() const {
  return login_with_rig(pool());
}

Json StratumDialect::subscription_params() const {
  return Json::array().push(pool().agent());
}

Json StratumDialect::authorization_params() const {
  return Json::array({login(), pool().password});
}

bool StratumDialect::wants_new_extranonces() const {
  return pool().extranonce_subscribe || pool().is_nicehash();
}

void StratumDialect::handle_subscription(const Json& result) {
  set_extranonce(result[1], result[2]);
}

void StratumDialect::set_extranonce(const Json& prefix, const Json& /*size*/) {
  nonces_ = read_nonce_prefix(prefix);
}

void StratumDialect::check_authorization(const Json& reply) const {
  check_login(reply);
}

Verdict stratum_verdict(const Json& reply) {
  Verdict verdict = verdict_in(reply);
  const Json& error = reply["error"];
  const auto code = whole_number(error.is_array() ? error[0] : error["code"]);
  verdict.stale = verdict.stale || code == 21U;
  verdict.ends_session = code == 24U || code == 25U;  // Not authorized, not subscribed.
  return verdict;
}

Reaction StratumDialect::handle(const Json& message) {
  const auto method = message["method"].string();
  return method ? handle_call(*method, message) : handle_reply(message);
}

Reaction StratumDialect::handle_reply(const Json& reply) {
  // What remains are answers to optional requests, which pools are free to refuse.
  if (stage_ == Stage::logged_in) return {};
  const auto error = error_of(reply);
  const auto id = whole_number(reply["id"]);

  if (stage_ == Stage::subscribing) {
    if (error) {
      const std::string words = fmt::format("the pool says \"{}\"", *error);
      if (is_unknown_method(reply)) throw DialectError(words);
      throw ProtocolError(words);
    }
    if (id != subscribe_id) return {};
    const Json& result = reply["result"];
    if (result.is_null() || result.boolean() == false)
      throw DialectError("the pool refuses the subscription");
    handle_subscription(result);
    return authorize();
  }
  if (!error && id != authorize_id) return {};
  check_authorization(reply);
  stage_ = Stage::logged_in;
  Reaction reaction{.logged_in = true, .job = job_};
  if (!wants_new_extranonces()) return reaction;
  if (auto message = if_supported(request("mining.extranonce.subscribe", Json::array()), Answer::optional))
    reaction.to_send.push_back(std::move(*message));
  return reaction;
}

Reaction StratumDialect::handle_call(std::string_view method, const Json& message) {
  const Json& params = message["params"];
  if (method == "mining.notify") return handle_job(params);
  if (method == "mining.set_difficulty") return handle_difficulty(params[0]);
  if (method == "mining.set_extranonce" || method == "set_extranonce") set_extranonce(params[0], params[1]);
  return handle_stratum_call(method, message, pool());
}

Reaction StratumDialect::authorize() {
  if (stage_ != Stage::subscribing) return {};
  stage_ = Stage::authorizing;
  if (!job_params_.is_null()) job_ = read_job(job_params_);
  return {.to_send = {request("mining.authorize", authorization_params())}};
}

Reaction StratumDialect::handle_job(const Json& params) {
  job_params_ = params;
  if (stage_ != Stage::subscribing) job_ = read_job(params);
  return {.job = stage_ == Stage::logged_in ? job_ : std::nullopt};
}

Reaction StratumDialect::tighten_job(const Target& harder) {
  if (!job_ || harder.big_endian() >= job_->target.big_endian()) return {};
  job_->target = harder;
  job_->clean = false;
  return {.job = stage_ == Stage::logged_in ? job_ : std::nullopt};
}

Reaction StratumDialect::handle_difficulty(const Json& value) {
  const double number =
      value.number().value_or(std::strtod(std::string(value.string().value_or("")).c_str(), nullptr));
  if (number > 0 && std::isfinite(number)) {
    difficulty_ = number;
    // Miningcore judges at once by a difficulty that the password asks for. Other changes wait for a job.
    const bool is_asked_for = pool().password.find("d=") != std::string::npos;
    return job_ && is_asked_for ? tighten_job(read_job(job_params_).target) : Reaction{};
  }
  return {.warning = fmt::format("ignored the difficulty {}, which is not a positive number; it stays at {}",
                                 printable(value.text(), 40), format_difficulty(difficulty_))};
}

bool may_redirect(std::string_view configured_host, std::string_view host) {
  const std::string from = canonical(configured_host), to = canonical(host);
  if (from == to) return true;
  if (is_address(from) || std::ranges::count(from, '.') < 2) return false;
  const std::size_t label_end = to.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_");
  return label_end > 0 && label_end <= 63 && to.substr(label_end) == from.substr(from.find('.'));
}

}  // namespace sluice
