#include "config/pools.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "config/formats.h"

namespace sluice::config {
namespace {

constexpr std::string_view other_ways =
    "or run \"sluice -o HOST:PORT -u WALLET\". To try the miner with no pool, run \"sluice demo\"";

const Algorithm* algorithm_in(const Value& flag) {
  return flag.key == "--coin" ? Coin::read(flag) : AlgorithmName::read(flag);
}

// xmrig-amd names a series, and then its member.
void apply_variant(const Value& value, PoolSettings& pool) {
  std::string variant = lower_case(Name::read(value).value_or("auto"));
  if (variant.starts_with('!')) variant.erase(0, 1);
  const bool is_automatic = variant == "auto" || variant == "-1";
  const std::string_view name = pool.algorithm ? pool.algorithm->name : is_automatic ? "" : "cn";
  const std::string series(name.substr(0, name.find('/')));
  if (!series.starts_with("cn")) return;
  if (is_automatic) {
    pool.auto_variant = name == "cn/0" || name == "cn/1";
    if (!pool.auto_variant && name != "cn-lite/0") return;
    variant = '1';
  }
  pool.algorithm = AlgorithmName::read(value.with_text(series + '/' + variant));
}

void change_pools_of_file(const CommandLine& line, Draft& draft) {
  for (const Value& flag : line.flags) {
    if (flag.key == "--userpass" && draft.pools.empty()) {
      flag.refuse("-O takes USER:PASSWORD, not a pool as in xmr-stak; give the pool with -o");
    }
    if (!names_algorithm(flag)) continue;
    draft.config.algorithm = algorithm_in(flag);
    for (PoolEntry& pool : draft.pools) {
      pool.settings.algorithm = nullptr;
      pool.variant.reset();
    }
  }
  for (PoolEntry& pool : draft.pools) read_flags(pool_table(), line.flags, pool);
}

void replace_pools(const CommandLine& line, Draft& draft) {
  std::vector<PoolEntry> pools;
  for (const Value& flag : line.flags) {
    if (names_algorithm(flag)) {
      (pools.empty() ? draft.config.algorithm : pools.back().settings.algorithm) = algorithm_in(flag);
    } else if (const auto* setting = row_of(pool_table(), flag)) {
      const bool is_url = flag.key == "--url";
      if (pools.empty() || (is_url && !pools.back().settings.address.host.empty())) pools.emplace_back();
      setting->field.read(pools.back(), flag);
      if (is_url && pools.back().settings.address.host.empty()) flag.expected("HOST:PORT");
    }
  }
  // An algorithm that every pool names is the algorithm of the whole run.
  const Algorithm* first = pools.front().settings.algorithm;
  const auto names_it = [&](const PoolEntry& pool) { return pool.settings.algorithm == first; };
  if (first && std::ranges::all_of(pools, names_it)) draft.config.algorithm = first;
  draft.pools = std::move(pools);
}

[[noreturn]] void refuse_unfilled(const PoolEntry& pool) {
  const PoolSettings& settings = pool.settings;
  if (pool.origin.empty()) {
    throw UsageError(
        fmt::format("the pool {} has no wallet: give -u WALLET after its -o", settings.address.text()));
  }
  if (!settings.address.host.empty()) {
    throw UsageError(fmt::format("{}.user: fill in your wallet address, or give -u WALLET", pool.origin));
  }
  throw UsageError(fmt::format("{}.url: fill in the pool's HOST:PORT{}, {}", pool.origin,
                               settings.user.empty() ? ", and your wallet address as \"user\"" : "",
                               other_ways));
}

}  // namespace

bool names_algorithm(const Value& flag) {
  return flag.key == "--algo" || flag.key == "--coin";
}

void read_pool_flags(const CommandLine& line, Draft& draft) {
  if (line.has("--url")) {
    replace_pools(line, draft);
  } else {
    change_pools_of_file(line, draft);
  }
}

std::vector<PoolSettings> usable_pools(const Draft& draft, bool required) {
  if (required && draft.pools.empty()) {
    throw UsageError(
        fmt::format("no pool is given: add an enabled one to \"pools\" in config.json, {}", other_ways));
  }
  std::vector<PoolSettings> pools;
  for (const PoolEntry& pool : draft.pools) {
    const bool is_node = pool.settings.daemon || pool.has_daemon_scheme;
    // Some nodes pay an address of their own.
    if (pool.settings.address.host.empty() || (pool.settings.user.empty() && !is_node)) {
      if (required) refuse_unfilled(pool);
      continue;
    }
    pools.push_back(pool.settings);
    pools.back().daemon = is_node;
    pools.back().user_agent = draft.user_agent;
    pools.back().tls.enabled = pool.implies_tls || pool.settings.tls.is_on();
    if (!pools.back().algorithm) pools.back().algorithm = draft.config.algorithm;
    if (pool.variant) apply_variant(*pool.variant, pools.back());
    if (is_node && (pools.back().tls.enabled || pool.settings.socks5)) {
      throw UsageError(fmt::format("{}: a node is reached only by plain HTTP, without TLS or a proxy",
                                   pool.settings.address.text()));
    }
  }
  return pools;
}

}  // namespace sluice::config
