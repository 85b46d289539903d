#include "net/dialects/webchain.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.h"
#include "base/version.h"
#include "net/dialects/fields.h"

namespace sluice {
namespace {

constexpr std::size_t max_request_bytes = 1024;  // With the line end. A longer one brings a ban.
constexpr std::size_t max_worker_bytes = 192;
constexpr std::uint64_t login_id = 1;

bool is_address(std::string_view text) {
  return text.size() == 42 && text.starts_with("0x") && from_hex(text.substr(2));
}

std::string_view without_suffix(std::string_view wallet) {
  return wallet.substr(0, wallet.find_first_of(".+/:"));
}

bool is_worker_name(std::string_view name) {
  constexpr std::string_view allowed = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_.";
  return !name.empty() && name.size() <= max_worker_bytes &&
         name.find_first_not_of(allowed) == std::string_view::npos;
}

// The pool ignores "rigid", so a rig's name serves where no worker is named.
std::string worker_of(const PoolSettings& pool) {
  return pool.worker_id.value_or(pool.rig_id && is_worker_name(*pool.rig_id) ? *pool.rig_id : "0");
}

bool lists(const Json& list, std::string_view name) {
  return std::ranges::any_of(list.items(), [&](const Json& item) { return item.string() == name; });
}

// Nothing, if the reply reports success.
std::optional<std::string> refusal_in(const Json& reply, std::string_view unexplained) {
  if (auto error = error_of(reply)) return error;
  const Json& result = reply["result"];
  const std::string_view status = result["status"].string().value_or("OK");
  if (status != "OK") return std::string(status);
  if (result.is_object() || result.boolean() == true) return std::nullopt;
  return std::string(unexplained);
}

class Webchain final : public Dialect {
 public:
  explicit Webchain(const PoolSettings& pool) : pool_(pool), nicehash_(pool.nicehash) {}

  // Every parameter must be a string, or the pool hangs up.
  Json greeting() override {
    Json params = Json::object({{"login", pool_.user}, {"pass", pool_.password}, {"agent", user_agent()}});
    if (pool_.rig_id) params.add("rigid", *pool_.rig_id);
    return request(login_id, "login").add("worker", worker_of(pool_)).add("params", params);
  }

  Reaction receive(const Json& message) override {
    if (message["method"].string() == "job") {
      if (session_) return {.job = read_job(message["params"])};
      early_job_ = message["params"];
      return {};
    }
    if (!message["method"].is_null()) return {};
    if (session_) return {.notice = error_of(message)};
    if (message["id"].unsigned_integer() == login_id || error_of(message)) return read_login(message);
    return {};
  }

  Json submission(const Share& share) override {
    Json params = Json::object({{"id", session_},
                                {"job_id", share.job->id},
                                {"nonce", to_hex(share.nonce_bytes())},
                                {"result", to_hex(share.digest.hash)}});
    if (wants_algorithm_) params.add("algo", share.job->algorithm->aliases.front());
    return request(++last_id_, "submit").add("worker", worker_of(pool_)).add("params", params);
  }

  Verdict verdict(const Json& reply) const override {
    const auto refusal = refusal_in(reply, "stale, weak or wrong; the pool gives no reason");
    return {.accepted = !refusal, .reason = refusal.value_or("")};
  }

  std::optional<Json> keepalive() override {
    return request(++last_id_, "keepalived").add("params", Json::object().add("id", session_));
  }

 private:
  static Json request(std::uint64_t id, std::string_view method) {
    return Json::object({{"id", id}, {"jsonrpc", "2.0"}, {"method", method}});
  }

  Reaction read_login(const Json& reply) {
    if (const auto refusal = refusal_in(reply, "no reason given")) {
      throw ProtocolError(fmt::format("the pool says \"{}\"", *refusal));
    }
    const Json& result = reply["result"];
    session_ = result["id"].is_null() ? "0" : read_id(result["id"], "the login's id");
    nicehash_ = nicehash_ || lists(result["extensions"], "nicehash");
    wants_algorithm_ = lists(result["extensions"], "algo");

    const Json early_job = std::exchange(early_job_, {});
    const Json& job = result["job"].is_null() ? early_job : result["job"];
    if (job.is_null()) return {.logged_in = true};
    return {.logged_in = true, .job = read_job(job)};
  }

  Job read_job(const Json& fields) const {
    const Algorithm& algorithm =
        read_algorithm(fields["algo"], pool_.algorithm ? *pool_.algorithm : default_algorithm());
    Job job{.algorithm = &algorithm, .id = read_id(fields["job_id"], "a job's id")};
    job.input = read_blob(fields["blob"], algorithm);
    job.target = read_short_target(fields["target"]);

    // A proxy shares a job out among its miners by the nonce's fourth byte.
    const std::uint64_t preset = algorithm.nonce.read(job.input);
    job.nonce_space = nicehash_ || preset != 0 ? NonceSpace{.free_bits = 24, .prefix = preset & 0xff000000}
                                               : NonceSpace{.free_bits = 64};
    return job;
  }

  PoolSettings pool_;
  bool nicehash_;
  bool wants_algorithm_ = false;
  std::optional<std::string> session_;  // Set by the login's reply.
  Json early_job_;                      // Pushed before that reply.
  std::uint64_t last_id_ = login_id;
};

void check(const PoolSettings& pool) {
  const auto refuse = [&](const std::string& problem) {
    throw UsageError(fmt::format("pool {}: {}", pool.address.text(), problem));
  };
  const std::string_view address = without_suffix(pool.user);
  if (!is_address(address) || address.find_first_not_of('0', 2) == std::string_view::npos) {
    refuse(fmt::format(
        "the wallet (-u, or \"user\") must be 0x and 40 hex digits, not all zero, but is \"{}\"", pool.user));
  }
  if (address != pool.user) {
    refuse(fmt::format(
        "Webchain pools refuse a wallet with a suffix, here \"{}\": they take no worker name and no "
        "difficulty there. Give -u {} alone, and name the rig with --worker-id NAME",
        pool.user.substr(address.size()), address));
  }
  if (!is_worker_name(worker_of(pool))) {
    refuse(fmt::format("worker-id must be 1 to {} letters, digits, '-', '_' or '.'", max_worker_bytes));
  }
  if (Webchain(pool).greeting().text().size() >= max_request_bytes) {
    refuse(
        fmt::format("pass, rig-id and worker-id make the login longer than the {} bytes that the pool takes",
                    max_request_bytes));
  }
}

}  // namespace

DialectKind webchain_dialect() {
  return {.name = "webchain",
          .title = "Webchain",
          .answers_keepalive = true,
          .longest_silence = std::chrono::minutes(5),
          .claims_wallet = [](std::string_view wallet) { return is_address(without_suffix(wallet)); },
          .check = check,
          .make = [](const PoolSettings& pool) -> std::unique_ptr<Dialect> {
            return std::make_unique<Webchain>(pool);
          }};
}

}  // namespace sluice
