// CryptoNight pools.
#include <fmt/format.h>

#include <algorithm>

#include "net/protocols/common/fields.h"
#include "net/protocols/common/login.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

constexpr std::string_view dialect_name = "cryptonote";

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
  using LoginDialect::LoginDialect;

  Json greeting() override {
    Json params = login_params();
    if (const auto rig = pool().rig_id ? pool().rig_id : pool().worker_id) params.add("rigid", *rig);
    return versioned_request("login").add("params", params.add("algo", offer()));
  }

 private:
  Json share_request(const Share& share) override {
    Json params = share_params(share);
    if (has_extension("algo")) params.add("algo", share.job->algorithm->name);
    return versioned_request("submit").add("params", params);
  }

  Job read_job(const Json& fields) const override { return read_blob_job(fields, algorithm_of(fields)); }

  // All that the pool may switch among, the user's choice first.
  Json offer() const {
    Json names = Json::array();
    if (pool().algorithm) names.push(pool().algorithm->name);
    for (const Algorithm& algorithm : algorithms()) {
      if (algorithm.dialect == dialect_name && &algorithm != pool().algorithm) names.push(algorithm.name);
    }
    return names;
  }

  const Algorithm& algorithm_of(const Json& job) const {
    const Algorithm* const named = read_algorithm(job["algo"], dialect_name);
    const Algorithm* const algorithm = named ? named : pool().algorithm;
    if (algorithm == nullptr) refuse_unnamed_algorithm(job);

    auto variant = read_variant(job["variant"]);
    if (!variant && !named && pool().auto_variant)
      variant = variant_of_block(read_blob(job["blob"], *algorithm));
    if (!variant || (named && !is_bare(*job["algo"].string(), *named))) return *algorithm;
    return *read_algorithm(series_of(*algorithm) + '/' + *variant, dialect_name);
  }

  [[noreturn]] static void refuse_unnamed_algorithm(const Json& job) {
    const bool has_seed = !job["seed_hash"].string().value_or("").empty();
    throw AlgorithmError(fmt::format(
        "a job names no algorithm. Give the coin's with -a, such as -a cn/r{}",
        has_seed ? ". The job's seed_hash points to RandomX, though, which sluice does not mine" : ""));
  }
};

// Random, but with a real blob's length, and the nonce left to the miner.
Bytes random_blob() {
  constexpr std::size_t shortest = 76;
  constexpr std::size_t nonce_position = 39;
  Bytes blob = random_bytes(shortest + random_integer() % 2);
  std::fill_n(blob.begin() + nonce_position, 4, 0);
  return blob;
}

}  // namespace

DialectKind cryptonote_dialect() {
  return {.key = dialect_name,
          .title = "CryptoNote",
          .answers_keepalive = false,  // Miningcore never does, and is silent from one block to the next.
          .idle_timeout = std::chrono::minutes(30),
          .recognizes_wallet = [](std::string_view) { return true; },
          .make = make_dialect<CryptoNote>,
          .make_demo = [](const Algorithm& it) -> std::unique_ptr<DemoDialect> {
            return std::make_unique<LoginDemo>(it, "demo", random_blob);
          }};
}

}  // namespace sluice
