#include "net/protocols/common/login.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "net/protocols/common/fields.h"

namespace sluice {
namespace {

constexpr std::uint64_t login_id = 1;

// After these the socket may stay open, but the pool has forgotten the miner or takes nothing from it.
bool ends_session(std::string_view error) {
  constexpr std::array openings{"unauthenticated", "unauthorized", "your ip is banned",
                                "ip address currently banned"};
  const std::string text = lower_case(error);
  return std::ranges::any_of(openings, [&](const char* opening) { return text.starts_with(opening); });
}

}  // namespace

Reaction LoginDialect::handle(const Json& message) {
  if (message["method"].string() == "job") {
    const Json& params = message["params"];
    const Json& job = params["job"].is_object() ? params["job"] : params;
    if (session_) return {.job = read_job(job)};
    early_job_ = job;
    return {};
  }
  if (!message["method"].is_null()) return {};
  const auto error = error_of(message);
  if (!session_) return whole_number(message["id"]) == login_id || error ? read_login(message) : Reaction{};
  if (error && ends_session(*error)) throw ProtocolError(fmt::format("the pool says \"{}\"", *error));
  return {.pool_message = error};
}

Verdict LoginDialect::verdict(const Json& reply) const {
  Verdict verdict = verdict_in(reply);
  verdict.ends_session = ends_session(verdict.reason);
  return verdict;
}

std::optional<Json> LoginDialect::keepalive() {
  if (has_extension("keepalive")) return keepalive_request();
  return if_supported(keepalive_request(), Answer::optional);
}

Json LoginDialect::keepalive_request() {
  return versioned_request("keepalived").add("params", Json::object().add("id", session_));
}

Json LoginDialect::login_params() const {
  return Json::object({{"login", pool().user}, {"pass", pool().password}, {"agent", pool().agent()}});
}

Json LoginDialect::share_params(const Share& share) const {
  return Json::object({{"id", session_},
                       {"job_id", share.job->id},
                       {"nonce", to_hex(share.nonce_bytes())},
                       {"result", to_hex(share.digest.hash)}});
}

bool LoginDialect::has_extension(std::string_view name) const {
  return std::ranges::any_of(extensions_.items(), [&](const Json& item) { return item.string() == name; });
}

Reaction LoginDialect::read_login(const Json& reply) {
  check_login(reply);
  const Json& result = reply["result"];
  session_ = result["id"].is_null() ? "0" : read_id(result["id"], "the login's id");
  extensions_ = result["extensions"];

  const Json early_job = std::exchange(early_job_, {});
  const Json& job = result["job"].is_null() ? early_job : result["job"];
  if (job.is_null()) return {.logged_in = true};
  return {.logged_in = true, .job = read_job(job)};
}

Job LoginDialect::read_blob_job(const Json& fields, const Algorithm& algorithm) const {
  Job job{.algorithm = &algorithm, .id = read_id(fields["job_id"], "a job's id")};
  job.input = read_blob(fields["blob"], algorithm);
  job.target = read_short_target(fields["target"]);
  job.height = read_height(fields["height"], algorithm);
  job.nonce_space = nonce_space(job);
  return job;
}

// A proxy shares a job out among its miners by the nonce's fourth byte, which may well be zero.
NonceSpace LoginDialect::nonce_space(const Job& job) const {
  const std::uint64_t preset = job.algorithm->nonce.read(job.input);
  const bool is_shared_out = pool().is_nicehash() || has_extension("nicehash") || preset != 0;
  if (is_shared_out) return {.free_bits = 24, .prefix = preset & 0xff000000};
  return {.free_bits = job.algorithm->nonce.bits()};
}

}  // namespace sluice
