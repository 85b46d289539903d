#include "config/lists.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sluice::config {
namespace {

const std::vector<Json>& entries_of(const Json& list) {
  if (!list.is_array()) expected(list, "a list of objects, as in [ { ... } ]");
  if (list.items().size() > most_entries) refuse(list, fmt::format("has more than {} entries", most_entries));
  return list.items();
}

template <class Entry>
Json write_list(const Table<Entry>& table, const std::vector<Entry>& entries) {
  Json list = Json::array();
  for (const Entry& entry : entries) list.push(write_object(table, entry));
  return list;
}

// The entry for the same device and algorithm.
auto find_same_entry(std::vector<GpuEntry>& entries, const GpuEntry& entry) {
  return std::ranges::find_if(entries, [&](const GpuEntry& other) {
    return other.device == entry.device && other.algorithm == entry.algorithm && other.vendor == entry.vendor;
  });
}

// The GPU that a list's item is for.
DeviceRef gpu_at(std::size_t position, const Json& flag, const DeviceSettings& devices) {
  const std::vector<DeviceRef>& selected = devices.selected;
  if (selected.empty() && !devices.platform) return position;
  if (selected.empty() || std::ranges::any_of(selected, names_many))
    refuse(flag, "a list of values needs the order of the GPUs, so name each GPU with --devices");
  if (position >= selected.size())
    refuse(flag, fmt::format("has more values than the devices {}", to_text(selected)));
  return selected[position];
}

GpuEntry& flag_entry(const DeviceRef& device, std::vector<GpuEntry>& entries,
                     const std::optional<std::string>& vendor = {}) {
  const auto found = std::ranges::find_if(entries, [&](const GpuEntry& it) {
    return it.is_from_flags && it.device == device && it.vendor == vendor;
  });
  if (found != entries.end()) return *found;
  return entries.emplace_back(GpuEntry{.device = device, .is_from_flags = true, .vendor = vendor});
}

void overlay(const GpuEntry& stronger, GpuEntry& entry) {
  entry.settings = stronger.settings.over(entry.settings);
  entry.gpu = stronger.gpu.over(entry.gpu);
}

// An index and an address may be the same GPU, which only its driver knows.
bool may_overlap(const DeviceRef& one, const DeviceRef& other) {
  return one == other || one.index() != other.index() || names_many(one) || names_many(other);
}

void warn_of_raised_limits(const GpuSettings& flags, const GpuEntry& entry, Remarks& remarks) {
  const auto compare = [&](std::string_view key, auto in_file, auto by_flag) {
    if (!in_file || !by_flag || *in_file >= *by_flag) return;
    remarks.warnings.push_back(fmt::format("a flag lifts the file's {} for GPU {} from {} to {}", key,
                                           to_text(entry.device), *in_file, *by_flag));
  };
  const GpuSettings& gpu = entry.gpu;
  compare("pause_temp", gpu.pause_temp, flags.pause_temp);
  compare("memory_pause_temp", gpu.memory_pause_temp, flags.memory_pause_temp);
  compare("junction_pause_temp", gpu.junction_pause_temp, flags.junction_pause_temp);
  compare("fan_target", gpu.fan_target, flags.fan_target);
  compare("duty_cycle", gpu.duty_cycle, flags.duty_cycle);
  if (gpu.power_limit && flags.power_limit && gpu.power_limit->is_percent == flags.power_limit->is_percent)
    compare("power_limit", std::optional(gpu.power_limit->amount), std::optional(flags.power_limit->amount));
}

// A pool that names no coin may switch within its algorithm's family, unless that takes a dataset.
bool may_mine(const PoolSettings& pool, const Algorithm& algorithm) {
  if (pool.algorithm == &algorithm) return true;
  return !pool.coin && algorithm.memory_needed(0) == 0 &&
         (!pool.algorithm || pool.algorithm->family == algorithm.family);
}

}  // namespace

void read_pools(Draft& draft, const Json& list) {
  draft.pools.clear();
  for (const Json& item : entries_of(list)) {
    // A pool that is switched off may ask for anything.
    if (const Json* enabled = item.find("enabled"); enabled && !Switch::read(*enabled)) continue;
    PoolEntry entry;
    entry.origin = item.origin();
    read_object(pool_table(), item, entry);
    check_agreement(item["algo"], item["coin"]);
    draft.pools.push_back(std::move(entry));
  }
}

Json write_pools(const Draft& draft) {
  return write_list(pool_table(), draft.pools);
}

void read_gpus(Draft& draft, const Json& list) {
  std::vector<GpuEntry> entries;
  for (const Json& item : entries_of(list)) {
    GpuEntry entry{.device = EveryDevice{}};
    read_object(gpu_table(), item, entry);
    if (const auto same = find_same_entry(entries, entry); same != entries.end()) {
      refuse(item, fmt::format(
                       R"(gpus[{}] is already the entry for index {}; give each its own "index" or "algo", )"
                       R"(or set "threads" for several threads on one GPU)",
                       same - entries.begin(), to_text(entry.device)));
    }
    entries.push_back(std::move(entry));
  }
  draft.config.devices.entries = std::move(entries);
}

void read_gpu_flags(const CommandLine& line, DeviceSettings& devices) {
  GpuEntry every_gpu;
  // As in xmrig-amd, flags that both select and set up GPUs decide which mine, whatever the file lists.
  if (!line.gpus.empty() && line.has("--devices")) devices.only_listed = false;
  for (const Json& item : line.gpus) {
    GpuEntry given;
    read_object(gpu_table(), item, given);
    const bool is_for_all = names_many(given.device) && !given.vendor && given.enabled;
    GpuEntry& entry = is_for_all ? every_gpu : flag_entry(given.device, devices.entries, given.vendor);
    overlay(given, entry);
    entry.enabled = given.enabled;
  }
  for (const GivenFlag& flag : line.flags) {
    const auto* const setting = row_of(gpu_table(), flag);
    if (!setting) continue;
    const Json& value = flag.value;
    const std::vector<std::string_view> items = split(value.scalar(), ',');
    if (items.size() == 1 || setting->key == "temp_file") {  // Paths in /sys have commas.
      if (value.scalar() != "_") setting->field.read(every_gpu, value);
      continue;
    }
    if (items.size() > most_entries) refuse(value, fmt::format("has more than {} values", most_entries));
    for (std::size_t position = 0; position < items.size(); ++position) {
      if (trim(items[position]) == "_") continue;
      setting->field.read(flag_entry(gpu_at(position, value, devices), devices.entries),
                          value.with_text(items[position]));
    }
  }
  devices.flags = every_gpu.settings;
  devices.gpu_flags = every_gpu.gpu;
}

Json write_gpus(const Draft& draft) {
  const DeviceSettings& devices = draft.config.devices;
  std::vector<GpuEntry> entries = devices.entries;
  std::erase_if(entries, [](const GpuEntry& entry) { return entry.is_from_flags; });
  if (devices.flags != KernelSettings{} || devices.gpu_flags != GpuSettings{}) {
    const std::vector<DeviceRef> all{EveryDevice{}};
    for (const DeviceRef& device : devices.selected.empty() ? all : devices.selected) {
      const GpuEntry entry{.device = device};
      if (find_same_entry(entries, entry) == entries.end()) entries.push_back(entry);
    }
  }
  for (GpuEntry& entry : entries) overlay({.settings = devices.flags, .gpu = devices.gpu_flags}, entry);
  // A list's entries go first, since the earlier of two equal entries wins.
  auto added = 0;
  for (const GpuEntry& listed : devices.entries) {
    if (!listed.is_from_flags) continue;
    if (find_same_entry(entries, listed) == entries.end()) entries.insert(entries.begin() + added++, listed);
    for (GpuEntry& entry : entries) {
      if (entry.device == listed.device && (!listed.vendor || listed.vendor == entry.vendor))
        overlay(listed, entry);
    }
  }
  return write_list(gpu_table(), entries);
}

void review_gpu_flags(const DeviceSettings& devices, Remarks& remarks) {
  for (const GpuEntry& entry : devices.entries) {
    if (entry.is_from_flags) continue;
    warn_of_raised_limits(devices.gpu_flags, entry, remarks);
    for (const GpuEntry& listed : devices.entries) {
      if (listed.is_from_flags && may_overlap(listed.device, entry.device))
        warn_of_raised_limits(listed.gpu, entry, remarks);
    }
  }
  if (const auto hashes = devices.flags.intensity; hashes && *hashes <= 100) {
    remarks.warnings.push_back(fmt::format(
        "--intensity {0} means {0} hashes at a time here, not a level as in other miners. A GPU is much "
        "faster without this flag",
        *hashes));
  }
}

void review_entries(const Config& config, Remarks& remarks) {
  std::set<std::string> unused;
  const bool has_dual_pool = std::ranges::any_of(config.network.pools, &PoolSettings::dual);
  for (const GpuEntry& entry : config.devices.entries) {
    const auto uses_it = [&](const PoolSettings& pool) {
      return entry.algorithm->dual ? has_dual_pool && pool.algorithm == entry.algorithm->main
                                   : may_mine(pool, *entry.algorithm);
    };
    if (entry.algorithm && std::ranges::none_of(config.network.pools, uses_it))
      unused.emplace(entry.algorithm->name);
  }
  if (unused.empty()) return;
  remarks.warnings.push_back(
      fmt::format("\"gpus\" has entries for {}, which no pool mines. Only their temperature limits, power "
                  "limits and fan settings apply",
                  join({unused.begin(), unused.end()})));
}

}  // namespace sluice::config
