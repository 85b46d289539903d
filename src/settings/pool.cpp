#include "settings/pool.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "base/version.h"

namespace sluice {
namespace {

[[noreturn]] void refuse_shared_gpu(const DeviceRef& gpu, const PoolSettings& one,
                                    const PoolSettings& other) {
  throw UsageError(fmt::format(
      "GPU {} is in the devices of both {} ({}) and {} ({}); give backups the same list, and other pools "
      "other GPUs",
      to_text(gpu), one.address.text(), to_text(one.devices), other.address.text(), to_text(other.devices)));
}

}  // namespace

bool PoolSettings::is_in_group_of(const PoolSettings& other) const {
  return dual == other.dual &&
         std::is_permutation(devices.begin(), devices.end(), other.devices.begin(), other.devices.end());
}

std::string PoolSettings::agent() const {
  return user_agent.value_or(std::string(sluice::user_agent()));
}

bool PoolSettings::is_nicehash() const {
  return nicehash || lower_case(address.host).find("nicehash.com") != std::string::npos;
}

std::vector<NetworkSettings> split_into_groups(const NetworkSettings& network) {
  NetworkSettings no_pools = network;
  no_pools.pools.clear();
  std::vector<NetworkSettings> groups;
  for (const PoolSettings& pool : network.pools) {
    const auto group = std::ranges::find_if(
        groups, [&](const NetworkSettings& it) { return it.pools.front().is_in_group_of(pool); });
    (group == groups.end() ? groups.emplace_back(no_pools) : *group).pools.push_back(pool);
  }
  std::ranges::stable_sort(groups, {}, &NetworkSettings::is_dual);
  return groups;
}

void check_groups_share_no_gpu(const std::vector<NetworkSettings>& groups) {
  for (std::size_t later = 1; later < groups.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      const PoolSettings &one = groups[earlier].pools.front(), &other = groups[later].pools.front();
      const auto shared = std::ranges::find_first_of(one.devices, other.devices);
      if (one.dual == other.dual && shared != one.devices.end()) refuse_shared_gpu(*shared, one, other);
    }
  }
}

std::optional<std::size_t> group_of(const std::vector<NetworkSettings>& groups, const DeviceIdentity& gpu,
                                    bool dual) {
  std::optional<std::size_t> named;
  std::optional<std::size_t> for_the_rest;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const PoolSettings& pool = groups[index].pools.front();
    if (pool.dual != dual) continue;
    if (pool.devices.empty()) for_the_rest = index;
    if (!gpu.is_among(pool.devices)) continue;
    if (named) refuse_shared_gpu(gpu.index, groups[*named].pools.front(), pool);
    named = index;
  }
  return named ? named : for_the_rest;
}

}  // namespace sluice
