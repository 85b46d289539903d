#include "config/merge.h"

#include <algorithm>
#include <cstdlib>

#include "base/errors.h"
#include "config/choice.h"
#include "config/import/import.h"
#include "config/lists.h"
#include "config/pools.h"
#include "config/review.h"
#include "config/tables.h"
#include "config/wallets.h"

namespace sluice::config {
namespace {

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

// A flag shows in the list of processes, to every user of the machine, and the environment does not.
Json from_environment(const std::string& name) {
  const char* const text = std::getenv(name.c_str());
  return text ? Json(text).from('$' + name) : Json();
}

void settle_http(const CommandLine& line, HttpSettings& http, Remarks& remarks) {
  http.enabled |=
      std::ranges::any_of(line.flags, [](const GivenFlag& it) { return it.key.starts_with("--http-"); });
  if (const Json token = from_environment("SLUICE_HTTP_ACCESS_TOKEN"); !http.access_token && !token.is_null())
    http.access_token = Token::read(token);
  if (!http.enabled) return;
  if (http.access_token == "") {
    throw UsageError(
        "the API's access-token is empty, which would let everyone in; give one, or leave the setting out");
  }
  if (!http.restricted && !http.access_token)
    remarks.warnings.emplace_back("the HTTP API stays read-only, since it has no access-token");
}

void take_password_from_environment(std::vector<PoolSettings>& pools) {
  const Json password = from_environment("SLUICE_PASS");
  for (PoolSettings& pool : pools) {
    if (!password.is_null() && pool.password == PoolSettings{}.password)
      pool.password = Password::read(password);
  }
}

}  // namespace

Config merge(const std::vector<Json>& files, const CommandLine& line, Command command, Remarks& remarks) {
  Draft draft;
  for (const Json& file : import_files(files, line.has("--ignore-imported-tuning"), remarks)) {
    list_overridden(file, line, remarks);
    read_top_level(file, draft);
  }

  std::vector<GivenFlag> unordered = line.flags;
  std::erase_if(unordered, names_algorithm);
  read_flags(general_table(), unordered, draft);
  read_flags(http_table(), line.flags, draft);
  settle_http(line, draft.config.http, remarks);
  read_pool_flags(line, draft);

  Config config = draft.config;
  read_gpu_flags(line, config.devices);
  const bool is_mining = command == Command::mine;
  std::vector<PoolSettings>& pools = config.network.pools = usable_pools(draft, is_mining, remarks);
  take_password_from_environment(pools);
  // With a variant, the "algo" of the whole run is only the name of a series.
  if (std::ranges::any_of(draft.pools, [](const PoolEntry& it) { return it.variant.has_value(); }) &&
      !pools.empty() && std::ranges::all_of(pools, [&](const PoolSettings& pool) {
        return pool.algorithm == pools[0].algorithm;
      })) {
    choose_algorithm(config, pools[0].algorithm);
  }
  review_gpu_flags(config.devices, remarks);
  if (is_mining) review_logins(pools, remarks);
  if (is_mining && !config.devices.only_listed) review_entries(config, remarks);
  return config;
}

}  // namespace sluice::config
