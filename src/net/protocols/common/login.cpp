#include "net/protocols/common/login.h"

#include <fmt/format.h>

#include <algorithm>

#include "net/protocols/common/fields.h"

namespace sluice {
namespace {

constexpr std::uint64_t login_id = 1;

}  // namespace

Reaction LoginDialect::receive(const Json& message) {
  if (message["method"].string() == "job") {
    if (session_) return {.job = read_job(message["params"])};
    early_job_ = message["params"];
    return {};
  }
  if (!message["method"].is_null()) return {};
  const auto error = error_of(message);
  if (session_) return error ? take_error(*error) : Reaction{};
  if (message["id"].unsigned_integer() == login_id || error) return read_login(message);
  return {};
}

Verdict LoginDialect::verdict(const Json& reply) const {
  return verdict_in(reply, "stale, weak or wrong; the pool gives no reason");
}

std::optional<Json> LoginDialect::keepalive() {
  return request("keepalived").add("params", Json::object().add("id", session_));
}

Json LoginDialect::request(std::string_view method) {
  return Json::object({{"id", ++last_id_}, {"jsonrpc", "2.0"}, {"method", method}});
}

Json LoginDialect::login_params() const {
  Json params = Json::object({{"login", pool_.user}, {"pass", pool_.password}, {"agent", pool_.agent()}});
  if (pool_.rig_id) params.add("rigid", *pool_.rig_id);
  return params;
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
  if (const Verdict login = verdict_in(reply, "no reason given"); !login.accepted) {
    throw ProtocolError(fmt::format("the pool says \"{}\"", login.reason));
  }
  const Json& result = reply["result"];
  session_ = result["id"].is_null() ? "0" : read_id(result["id"], "the login's id");
  extensions_ = result["extensions"];

  const Json early_job = std::exchange(early_job_, {});
  const Json& job = result["job"].is_null() ? early_job : result["job"];
  if (job.is_null()) return {.logged_in = true};
  return {.logged_in = true, .job = read_job(job)};
}

Job LoginDialect::read_job(const Json& fields) const {
  const Algorithm& algorithm = algorithm_of(fields);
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
  const bool is_shared_out = pool_.is_nicehash() || has_extension("nicehash") || preset != 0;
  if (is_shared_out) return {.free_bits = 24, .prefix = preset & 0xff000000};
  return {.free_bits = job.algorithm->nonce.bits()};
}

}  // namespace sluice
