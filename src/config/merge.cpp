#include "config/merge.h"

#include <algorithm>
#include "config/lists.h"
#include "config/pools.h"
#include "config/tables.h"

namespace sluice::config {
namespace {

// Other miners split their GPUs over files and flags, so their lists add up, and the later entry wins.
void read_adding_gpus(const Value& file, Draft& draft) {
  std::vector<GpuEntry>& entries = draft.config.devices.entries;
  const std::vector<GpuEntry> earlier = entries;
  read_object(general_table(), file, draft);
  if (!file.find("gpus")) return;
  for (const GpuEntry& old : earlier) {
    const auto twin = std::ranges::find_if(entries, [&](const GpuEntry& it) {
      return it.device == old.device && it.algorithm == old.algorithm;
    });
    if (twin == entries.end()) {
      entries.push_back(old);
    } else {
      twin->settings = twin->settings.over(old.settings);
      twin->card = twin->card.over(old.card);
    }
  }
}

// The entry that foreign flags give for all GPUs wins over every file, as sluice's own flags do.
GpuEntry entry_for_all(const Value& from_flags) {
  Draft draft;
  read_object(general_table(), from_flags, draft);
  const std::vector<GpuEntry>& entries = draft.config.devices.entries;
  return !entries.empty() && names_many(entries.back().device) ? entries.back() : GpuEntry{};
}

void read_http_flags(const CommandLine& line, Draft& draft, Remarks& remarks) {
  read_flags(http_table(), line.flags, draft);
  HttpSettings& http = draft.config.http;
  http.enabled |=
      std::ranges::any_of(line.flags, [](const Value& flag) { return flag.key.starts_with("--http-"); });
  if (http.enabled && !http.restricted && !http.access_token) {
    remarks.warnings.emplace_back("the HTTP API stays read-only, since it has no access-token");
  }
}

}  // namespace

Config merge(const std::vector<Value>& files, const Value& from_flags, const CommandLine& line,
             Command command, Remarks& remarks) {
  Draft draft;
  bool is_imported = false;
  for (const Value& file : files) {
    const auto translated = translate(file, remarks, line.has("--ignore-imported-tuning"));
    is_imported |= translated.has_value();
    translated ? read_adding_gpus(*translated, draft) : read_object(general_table(), file, draft);
  }
  if (from_flags.find("only-listed")) draft.config.devices.entries.clear();
  read_adding_gpus(from_flags, draft);

  std::vector<Value> unordered = line.flags;
  std::erase_if(unordered, names_algorithm);
  read_flags(general_table(), unordered, draft);
  read_http_flags(line, draft, remarks);
  read_pool_flags(line, draft);

  Config config = draft.config;
  const GpuEntry foreign = entry_for_all(from_flags);
  config.devices.flags = foreign.settings;
  config.devices.card_flags = foreign.card;
  read_gpu_flags(line, config.devices);
  const std::vector<PoolSettings>& pools = config.network.pools =
      usable_pools(draft, command == Command::mine);
  // Other miners name the algorithm, or its variant, with each pool.
  if ((is_imported || line.has("--variant")) && !pools.empty() &&
      std::ranges::all_of(pools,
                          [&](const PoolSettings& pool) { return pool.algorithm == pools[0].algorithm; })) {
    config.algorithm = pools[0].algorithm;
  }
  return config;
}

}  // namespace sluice::config
