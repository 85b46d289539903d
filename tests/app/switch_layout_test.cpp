#include "app/switch_layout.h"

#include <gtest/gtest.h>

#include "base/text.h"
#include "crypto/coin.h"

namespace sluice {
namespace {

GroupLayout group_of_coins(const std::vector<std::string>& tickers, const std::vector<std::size_t>& gpus,
                           bool is_dual = false) {
  GroupLayout group;
  for (const std::string& it : tickers)
    group.network.pools.push_back(
        {.algorithm = &find_coin(it)->algorithm(), .coin = find_coin(it), .dual = is_dual});
  for (const std::size_t index : gpus) group.devices.emplace_back().identity.index = index;
  return group;
}

// A word for each group: its pools' coins, a + if it is dual, and its GPUs.
std::string split_groups(const std::vector<GroupLayout>& groups) {
  std::vector<std::string> words;
  for (const GroupLayout& group : split_by_coin(groups)) {
    std::string& word = words.emplace_back(group.network.is_dual() ? "+" : "");
    for (const PoolSettings& pool : group.network.pools) word += std::string(pool.coin->ticker) + ':';
    for (const opencl::Device& device : group.devices) word += std::to_string(device.identity.index);
  }
  return join(words, " ");
}

TEST(SwitchLayout, PoolsOfOneCoinStayTogether) {
  EXPECT_EQ(split_groups({group_of_coins({"RVN", "QUAI", "RVN", "QTC"}, {0, 1})}),
            "RVN:RVN:01 QUAI:01 QTC:01");
}

TEST(SwitchLayout, ASecondCoinIsOfferedBothAloneAndInThePair) {
  EXPECT_EQ(split_groups({group_of_coins({"XEL", "QTC"}, {0}), group_of_coins({"QTC"}, {1})}),
            "XEL:0 QTC:0 QTC:1 +QTC:0");
  EXPECT_EQ(split_groups({group_of_coins({"XEL"}, {0}), group_of_coins({"QTC"}, {0}, true)}),
            "XEL:0 QTC:0 +QTC:0");
  EXPECT_EQ(split_groups({group_of_coins({"XEL", "QTC"}, {0}), group_of_coins({"QTC"}, {0}, true)}),
            "XEL:0 QTC:0 +QTC:0");
}

}  // namespace
}  // namespace sluice
