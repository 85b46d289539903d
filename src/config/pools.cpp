#include "config/pools.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.h"
#include "config/formats.h"

namespace sluice::config {
namespace {

constexpr std::string_view other_ways =
    "or run \"sluice -o HOST:PORT -u WALLET\". To try the miner with no pool, run \"sluice demo\"";

void change_pools_of_file(const CommandLine& line, Draft& draft) {
  for (const Value& flag : line.flags) {
    if (flag.key == "--userpass" && draft.pools.empty()) {
      flag.refuse("-O takes USER:PASSWORD, not a pool as in xmr-stak; give the pool with -o");
    }
    if (flag.key != "--algo") continue;
    draft.config.algorithm = AlgorithmName::read(flag);
    for (PoolEntry& pool : draft.pools) pool.settings.algorithm = nullptr;
  }
  for (PoolEntry& pool : draft.pools) read_flags(pool_table(), line.flags, pool);
}

void replace_pools(const CommandLine& line, Draft& draft) {
  std::vector<PoolEntry> pools;
  for (const Value& flag : line.flags) {
    if (flag.key == "--algo") {
      (pools.empty() ? draft.config.algorithm : pools.back().settings.algorithm) = AlgorithmName::read(flag);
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
    if (!pools.back().algorithm) pools.back().algorithm = draft.config.algorithm;
  }
  return pools;
}

}  // namespace sluice::config
