#include "config/review.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>

#include "base/text.h"
#include "config/tables.h"

namespace sluice::config {
namespace {

// An index and an address may be the same GPU, which only its driver knows.
bool may_overlap(const DeviceRef& one, const DeviceRef& other) {
  return one == other || one.index() != other.index() || names_many(one) || names_many(other);
}

void tell_lifted_limits(const GpuSettings& flags, const GpuEntry& entry, Remarks& remarks) {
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

template <class Owner>
void list_overridden_in(const Table<Owner>& table, const Json& object, std::string_view path,
                        const CommandLine& line, std::set<std::string>& found) {
  for (const GivenFlag& flag : line.flags) {
    const std::string_view key = key_of(table, flag);
    if (!key.empty() && object.find(key)) found.insert(fmt::format("{}{} (by {})", path, key, flag.key));
  }
}

}  // namespace

void review_gpu_flags(const DeviceSettings& devices, Remarks& remarks) {
  for (const GpuEntry& entry : devices.entries) {
    if (entry.is_from_flags) continue;
    tell_lifted_limits(devices.gpu_flags, entry, remarks);
    for (const GpuEntry& listed : devices.entries) {
      if (listed.is_from_flags && may_overlap(listed.device, entry.device))
        tell_lifted_limits(listed.gpu, entry, remarks);
    }
  }
  if (const auto hashes = devices.flags.intensity; hashes && *hashes <= 100) {
    remarks.warnings.push_back(fmt::format(
        "--intensity {0} means {0} hashes at a time here, not a level as in other miners; a graphics card is "
        "much faster without it",
        *hashes));
  }
}

void review_entries(const Config& config, Remarks& remarks) {
  std::set<std::string> unused;
  for (const GpuEntry& entry : config.devices.entries) {
    const auto uses_it = [&](const PoolSettings& pool) { return may_mine(pool, *entry.algorithm); };
    if (entry.algorithm && std::ranges::none_of(config.network.pools, uses_it))
      unused.emplace(entry.algorithm->name);
  }
  if (unused.empty()) return;
  remarks.warnings.push_back(
      fmt::format("\"gpus\" has entries for {}, which no pool mines; only their limits of heat and power and "
                  "their fans apply",
                  join({unused.begin(), unused.end()})));
}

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
    if (line.has("--url")) {
      found.insert("pools (by --url)");
      break;
    }
    list_overridden_in(pool_table(), pool, "pools.", line, found);
    list_overridden_in(general_table(), Json::object({{"algo", pool["algo"]}, {"coin", pool["coin"]}}),
                       "pools.", line, found);
  }
  remarks.overridden.assign(found.begin(), found.end());
}

}  // namespace sluice::config
