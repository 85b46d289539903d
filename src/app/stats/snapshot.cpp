#include "app/stats/snapshot.h"

#include <algorithm>

#include "crypto/coin.h"

namespace sluice {

Hashrates GroupSnapshot::total_hashrates() const {
  Hashrates total;
  for (const GpuStatus& gpu : gpus) {
    for (std::size_t window = 0; window < total.size(); ++window) {
      if (const auto rate = gpu.rates[window]; rate && !gpu.disabled)
        total[window] = total[window].value_or(0) + *rate;
    }
  }
  return total;
}

std::optional<double> GroupSnapshot::current_rate() const {
  std::optional<double> total;
  for (const GpuStatus& gpu : gpus) {
    if (const auto rate = gpu.current_rate()) total = total.value_or(0) + *rate;
  }
  return total;
}

std::optional<Seconds> GroupSnapshot::time_between_shares() const {
  const double rate = current_rate().value_or(0);
  if (!job || rate <= 0 || !halt().empty()) return std::nullopt;
  return Seconds{job->target.expected_hashes() / rate};
}

std::string GroupSnapshot::halt() const {
  if (gpus.empty() || std::ranges::any_of(gpus, [](const GpuStatus& it) { return it.halt().empty(); }))
    return "";
  const auto alive = std::ranges::find(gpus, false, &GpuStatus::disabled);
  return (alive == gpus.end() ? gpus.front() : *alive).halt();
}

std::string GroupSnapshot::coin_name() const {
  return std::string(coin ? coin->ticker : algorithm ? algorithm->name : "unknown coin");
}

std::map<std::size_t, std::vector<MinedCoin>> Snapshot::by_gpu() const {
  std::map<std::size_t, std::vector<MinedCoin>> all;
  for (const GroupSnapshot& group : groups) {
    for (const GpuStatus& gpu : group.gpus) all[gpu.index].push_back({&group, &gpu});
  }
  return all;
}

std::optional<double> Snapshot::watts() const {
  std::optional<double> total;
  for (const auto& [index, mined] : by_gpu()) {
    if (const auto drawn = mined.front().gpu->reading.watts) total = total.value_or(0) + *drawn;
  }
  return total;
}

std::optional<double> Snapshot::celsius() const {
  std::optional<double> hottest;
  for (const auto& [index, mined] : by_gpu()) hottest = std::max(hottest, mined.front().gpu->reading.celsius);
  return hottest;
}

}  // namespace sluice
