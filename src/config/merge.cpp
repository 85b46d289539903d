#include "config/merge.h"

#include <algorithm>
#include <cstdlib>

#include "base/errors.h"
#include "config/choice.h"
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

// Other miners split their GPUs over files and flags, so their lists add up, and the later entry wins.
void read_adding_gpus(const Json& file, Draft& draft) {
  const std::vector<GpuEntry> earlier = draft.config.devices.entries;
  read_top_level(file, draft);
  if (file.find("gpus")) keep_gpus(earlier, draft.config.devices.entries);
}

// The entry that foreign flags give for all GPUs wins over every file, as sluice's own flags do.
GpuEntry entry_for_all(const Json& from_flags) {
  Draft draft;
  read_object(general_table(), from_flags, draft);
  const std::vector<GpuEntry>& entries = draft.config.devices.entries;
  return !entries.empty() && names_many(entries.back().device) ? entries.back() : GpuEntry{};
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

Config merge(const std::vector<Json>& files, const Json& from_flags, const CommandLine& line, Command command,
             Remarks& remarks) {
  Draft draft;
  bool is_imported = false;
  for (const Json& file : files) {
    const auto translated = translate(file, remarks, line.has("--ignore-imported-tuning"));
    list_overridden(translated.value_or(file), line, remarks);
    if (!translated) {
      read_top_level(file, draft);
      continue;
    }
    is_imported = true;
    read_adding_gpus(*translated, draft);
    read_adding_gpus(Json::object({{"gpus", file["gpus"]}}), draft);
  }
  if (from_flags.find("only-listed")) draft.config.devices.entries.clear();
  read_adding_gpus(from_flags, draft);

  std::vector<GivenFlag> unordered = line.flags;
  std::erase_if(unordered, names_algorithm);
  read_flags(general_table(), unordered, draft);
  read_flags(http_table(), line.flags, draft);
  settle_http(line, draft.config.http, remarks);
  read_pool_flags(line, draft);

  Config config = draft.config;
  const GpuEntry foreign = entry_for_all(from_flags);
  config.devices.flags = foreign.settings;
  config.devices.gpu_flags = foreign.gpu;
  read_gpu_flags(line, config.devices);
  const bool is_mining = command == Command::mine;
  std::vector<PoolSettings>& pools = config.network.pools = usable_pools(draft, is_mining, remarks);
  take_password_from_environment(pools);
  // Other miners name the algorithm, or its variant, with each pool.
  if ((is_imported || line.has("--variant")) && !pools.empty() &&
      std::ranges::all_of(pools,
                          [&](const PoolSettings& pool) { return pool.algorithm == pools[0].algorithm; })) {
    choose_algorithm(config, pools[0].algorithm);
  }
  review_gpu_flags(config.devices, remarks);
  if (is_mining) review_logins(pools, remarks);
  if (is_mining && !is_imported) review_entries(config, remarks);
  return config;
}

}  // namespace sluice::config
