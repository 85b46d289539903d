#include "app/switch_layout.h"

#include <algorithm>
#include <map>
#include <utility>

#include "app/profit/prices.h"
#include "config/wallets.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

const Coin& coin_to_price(const PoolSettings& pool) {
  if (const Coin* coin = priced_coin(config::likely_coin(pool), likely_algorithm(pool))) return *coin;
  throw UsageError(fmt::format("{}: switching needs the coin of each pool; give --coin after its -o",
                               pool.address.text()));
}

// The same pools in the other role, main or dual, for the GPUs that lack that role and can use it.
GroupLayout in_other_role(GroupLayout group, const std::vector<GroupLayout>& all) {
  const Algorithm* const algorithm = likely_algorithm(group.network.pools.front());
  for (PoolSettings& pool : group.network.pools) pool.dual = !pool.dual;
  std::erase_if(group.devices, [&](const opencl::Device& device) {
    bool has_role = false, has_pair = false;
    for (const GroupLayout& other : all) {
      if (!other.has(device)) continue;
      const Algorithm* const other_algorithm = likely_algorithm(other.network.pools.front());
      has_role |= other_algorithm == algorithm && other.network.is_dual() == group.network.is_dual();
      has_pair |= find_pair(other_algorithm, algorithm) != nullptr;
    }
    return has_role || !has_pair;
  });
  return group;
}

}  // namespace

std::vector<GroupLayout> split_by_coin(const std::vector<GroupLayout>& groups) {
  std::vector<GroupLayout> by_coin;
  for (const GroupLayout& group : groups) {
    std::map<const Coin*, std::size_t> places;
    for (const PoolSettings& pool : group.network.pools) {
      const auto [place, is_new] = places.try_emplace(&coin_to_price(pool), by_coin.size());
      if (is_new) by_coin.emplace_back(group).network.pools.clear();
      by_coin[place->second].network.pools.push_back(pool);
    }
  }
  std::vector<GroupLayout> all = by_coin;
  for (const GroupLayout& group : by_coin) {
    if (GroupLayout other = in_other_role(group, by_coin); !other.devices.empty())
      all.push_back(std::move(other));
  }
  std::ranges::stable_sort(all, {}, [](const GroupLayout& it) { return it.network.is_dual(); });
  return all;
}

}  // namespace sluice
