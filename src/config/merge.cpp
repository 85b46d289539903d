#include "config/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/errors.h"
#include "config/formats.h"
#include "config/import/import.h"
#include "config/lists.h"
#include "config/pools.h"
#include "config/tables.h"
#include "config/wallets.h"

namespace sluice::config {
namespace {

template <class Owner>
void list_overridden_in(const Table<Owner>& table, const Json& object, std::string_view path,
                        const CommandLine& line, std::set<std::string>& found) {
  for (const GivenFlag& flag : line.flags) {
    const std::string_view key = key_of(table, flag);
    if (!key.empty() && object.find(key))
      found.insert(fmt::format("{}{} (by {})", path, key, flag.value.origin()));
  }
}

// Notes the keys of a file, in sluice's format, that flags override.
void list_overridden(const Json& file, const CommandLine& line, Remarks& remarks) {
  std::set<std::string> found(remarks.overridden.begin(), remarks.overridden.end());
  list_overridden_in(general_table(), file, "", line, found);
  list_overridden_in(http_table(), file["http"], "http.", line, found);
  for (const Json& entry : file["gpus"].items()) list_overridden_in(gpu_table(), entry, "gpus.", line, found);
  for (const Json& imported : line.gpus) {
    for (const Json::Member& it : imported.members()) {
      const auto has_key = [&](const Json& entry) { return entry.find(it.key) != nullptr; };
      if (it.key != "index" && it.value.origin().starts_with('-') &&
          std::ranges::any_of(file["gpus"].items(), has_key))
        found.insert(fmt::format("gpus.{} (by {})", it.key, it.value.origin()));
    }
  }
  for (const Json& pool : file["pools"].items()) {
    if (const Json* url = line.find("--url")) {
      found.insert(fmt::format("pools (by {})", url->origin()));
      break;
    }
    list_overridden_in(pool_table(), pool, "pools.", line, found);
    list_overridden_in(general_table(), Json::object({{"algo", pool["algo"]}, {"coin", pool["coin"]}}),
                       "pools.", line, found);
  }
  remarks.overridden.assign(found.begin(), found.end());
}

void read_top_level(const Json& file, Draft& draft) {
  const std::vector<std::string> general = keys_of(general_table());
  for (const auto& [key, value] : file.members()) {
    if (std::ranges::count(general, key) > 0) continue;
    if (std::ranges::count(keys_of(pool_table()), key) > 0) refuse(value, "belongs in an entry of \"pools\"");
    if (std::ranges::count(keys_of(gpu_table()), key) > 0) refuse(value, "belongs in an entry of \"gpus\"");
    break;
  }
  read_object(general_table(), file, draft);
  check_agreement(file["algo"], file["coin"]);
}

void read_http_flags(const std::vector<GivenFlag>& flags, Draft& draft) {
  draft.config.http.enabled |=
      std::ranges::any_of(flags, [](const GivenFlag& it) { return it.key.starts_with("--http-"); });
  read_flags(http_table(), flags, draft);
}

void settle_http(const CommandLine& secrets, HttpSettings& http, Remarks& remarks) {
  if (const Json* token = secrets.find("--http-access-token"); token && !http.access_token)
    http.access_token = Token::read(*token);
  if (!http.enabled) return;
  if (http.access_token == "") {
    throw UsageError(
        "the API's access-token is empty, which would let everyone in; give one, or leave the setting out");
  }
  if (!http.restricted && !http.access_token)
    remarks.warnings.emplace_back("the HTTP API stays read-only, since it has no access-token");
}

void review_profit(const Config& config, Remarks& remarks) {
  const ProfitSettings& profit = config.profit;
  if (profit.sources.empty() && (profit.switches || profit.min_profit)) {
    throw UsageError(fmt::format("{} needs prices: give --prices whattomine, or a file or a URL",
                                 profit.switches ? "switch" : "min-profit"));
  }
  if (std::ranges::any_of(profit.sources, [](const PriceSource& it) { return it.server.has_value(); }) &&
      std::ranges::any_of(config.network.pools, [](const PoolSettings& it) { return it.socks5.has_value(); }))
    remarks.warnings.emplace_back("the prices are fetched directly, and not through the pools' proxy");
}

}  // namespace

Config merge(const std::vector<Json>& files, const CommandLine& line, Command command, Remarks& remarks) {
  CommandLine all = line;  // Of two values for one setting, the later wins.
  all.flags.insert(all.flags.begin(), line.variables.begin(), line.variables.end());
  Draft draft;
  for (const Json& file : import_files(files, line.has("--ignore-imported-tuning"), remarks)) {
    list_overridden(file, all, remarks);
    read_top_level(file, draft);
  }

  std::vector<GivenFlag> unordered = all.flags;
  std::erase_if(unordered, names_algorithm);
  read_flags(general_table(), unordered, draft);
  read_http_flags(line.variables, draft);
  read_http_flags(line.flags, draft);
  const CommandLine secrets = read_secret_variables();
  settle_http(secrets, draft.config.http, remarks);
  read_pool_flags(line, draft);

  Config config = draft.config;
  read_gpu_flags(all, config.devices);
  const bool is_mining = command == Command::mine;
  std::vector<PoolSettings>& pools = config.network.pools = usable_pools(draft, is_mining, remarks);
  refuse_one_wallet_for_many_coins(line, pools);
  for (PoolSettings& pool : pools) {
    const Json* password = secrets.find("--pass");
    if (password && pool.password == PoolSettings{}.password) pool.password = Password::read(*password);
  }
  // With a variant, the "algo" of the whole run is only the name of a series.
  if (std::ranges::any_of(draft.pools, [](const PoolEntry& it) { return it.variant.has_value(); }) &&
      !pools.empty() && std::ranges::all_of(pools, [&](const PoolSettings& pool) {
        return pool.algorithm == pools[0].algorithm;
      })) {
    choose_algorithm(config, pools[0].algorithm);
  }
  review_gpu_flags(config.devices, remarks);
  if (is_mining) review_logins(pools, remarks);
  if (is_mining) review_profit(config, remarks);
  if (is_mining && !config.devices.only_listed) review_entries(config, remarks);
  return config;
}

}  // namespace sluice::config
