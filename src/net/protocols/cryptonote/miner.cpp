#include "net/protocols/cryptonote/miner.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "net/protocols/common/fields.h"
#include "net/protocols/common/login.h"

namespace sluice {
namespace {

constexpr std::string_view dialect_name = "cryptonote";

// After these the socket may stay open, but the pool has forgotten the miner or takes nothing from it.
bool ends_session(std::string_view error) {
  constexpr std::array openings{"unauthenticated", "unauthorized", "your ip is banned",
                                "ip address currently banned"};
  const std::string text = lower_case(error);
  return std::ranges::any_of(openings, [&](const char* opening) { return text.starts_with(opening); });
}

// "cn-lite" for cn-lite/1.
std::string series_of(const Algorithm& algorithm) {
  return std::string(algorithm.name.substr(0, algorithm.name.find('/')));
}

// Whether a name, such as "cryptonight-lite", leaves the variant open.
bool is_bare(std::string_view name, const Algorithm& algorithm) {
  return name.find('/') == std::string_view::npos && &algorithm == find_algorithm(series_of(algorithm));
}

// Nothing where a job leaves the choice to the miner.
std::optional<std::string> read_variant(const Json& value) {
  if (value.is_null()) return std::nullopt;
  std::string variant = value.string() ? std::string(*value.string()) : value.text();
  if (variant.starts_with('!')) variant.erase(0, 1);
  if (variant.empty() || variant == "-1" || variant == "auto") return std::nullopt;
  return variant;
}

// Monero's schedule, by the block's major version.
std::string variant_of_block(const Bytes& blob) {
  return blob[0] >= 10 ? "r" : blob[0] >= 8 ? "2" : "1";
}

class CryptoNote final : public LoginDialect {
 public:
  explicit CryptoNote(const PoolSettings& pool) : LoginDialect(pool) {}

  Json greeting() override { return request("login").add("params", login_params().add("algo", offer())); }

  Json submission(const Share& share) override {
    Json params = share_params(share);
    if (has_extension("algo")) params.add("algo", share.job->algorithm->name);
    return request("submit").add("params", params);
  }

  Verdict verdict(const Json& reply) const override {
    Verdict verdict = LoginDialect::verdict(reply);
    verdict.ends_session = ends_session(verdict.reason);
    return verdict;
  }

  std::optional<Json> keepalive() override {
    if (refuses_keepalive_) return std::nullopt;
    sent_keepalive_ = true;
    return LoginDialect::keepalive();
  }

 private:
  // All that the pool may switch among, the user's choice first.
  Json offer() const {
    Json names = Json::array();
    if (pool().algorithm) names.push(pool().algorithm->name);
    for (const Algorithm& algorithm : algorithms()) {
      if (algorithm.dialect == dialect_name && &algorithm != pool().algorithm) names.push(algorithm.name);
    }
    return names;
  }

  const Algorithm& algorithm_of(const Json& job) const override {
    const Algorithm* const named = read_algorithm(job["algo"], dialect_name);
    const Algorithm* const algorithm = named ? named : pool().algorithm;
    if (algorithm == nullptr) refuse_nameless(job);

    auto variant = read_variant(job["variant"]);
    if (!variant && !named && pool().auto_variant)
      variant = variant_of_block(read_blob(job["blob"], *algorithm));
    if (!variant || (named && !is_bare(*job["algo"].string(), *named))) return *algorithm;
    return *read_algorithm(series_of(*algorithm) + '/' + *variant, dialect_name);
  }

  [[noreturn]] static void refuse_nameless(const Json& job) {
    const bool has_seed = !job["seed_hash"].string().value_or("").empty();
    throw AlgorithmError(fmt::format(
        "a job names no algorithm. Give the coin's with -a, such as -a cn/r{}",
        has_seed ? ". The job's seed_hash points to RandomX, though, which sluice does not mine" : ""));
  }

  // Some pools close a connection after a few requests that they do not know.
  Reaction take_error(const std::string& error) override {
    if (ends_session(error)) throw ProtocolError(fmt::format("the pool says \"{}\"", error));
    refuses_keepalive_ = sent_keepalive_ && !has_extension("keepalive");
    return {.notice = error};
  }

  bool sent_keepalive_ = false;
  bool refuses_keepalive_ = false;
};

}  // namespace

DialectKind cryptonote_dialect() {
  return {.name = dialect_name,
          .title = "CryptoNote",
          .answers_keepalive = false,  // Miningcore never does, and is silent from one block to the next.
          .longest_silence = std::chrono::minutes(30),
          .claims_wallet = [](std::string_view) { return true; },
          .make = [](const PoolSettings& pool) -> std::unique_ptr<Dialect> {
            return std::make_unique<CryptoNote>(pool);
          }};
}

}  // namespace sluice
