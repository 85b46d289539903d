#include "crypto/coin.h"

#include <gtest/gtest.h>

#include <map>
#include <string>

namespace sluice {
namespace {

// The Ergo, Xelis and Bitcoin addresses are published examples. Nobody has the keys of the others.
std::multimap<std::string_view, std::string> sample_addresses() {
  const std::string hex = "0xfCe199c0ef9a4e424d3c911E0C75D85939041b0F";
  return {{"RVN", "RRtjfHthvS2KVm6sgMJmhaLjcjCYiJscNY"},
          {"RVN", "rENo61EmesEqAGQh7NW5fYZhdqYwZbS6GX"},
          {"XNA", "NNgoda9hAbBsymFSz1cS79KFBLcrvTiwpL"},
          {"XNA", "p6dzc3Rd1uR8Xh2mQjiyea2HuEzsgk2xW9"},
          {"NEOX", "GXSNopMPhbrKBXbPLYKmmiM2XbmY4Qcaw1"},
          {"FIRO", "aDVVDCHV63TeigfxduLqBsFs5JwFkjA8ng"},
          {"EVR", "EaF2TgmynTy3yEGZs9h6wtfqt7QHnBKHKu"},
          {"MEWC", "MTGVh1geWaeZwWhHJwkW8CaB4AUZddyGYd"},
          {"TLS", "TugY9DibFKGKKFKgrRBibneGN6zTb9WpWG"},
          {"QTC", "qzjsiKLbNdNkrNQhJfXjvvHY2Lao8LMGqHdNnGGqaURWKTLkP"},
          {"ETC", hex},
          {"ETHW", hex},
          {"OCTA", hex},
          {"QUAI", hex},
          {"MINTME", hex},
          {"ERG", "9hAymcGaRfTX7bMADNdfWfk7CKzi2ZpvRBCmtEf6d92n8E26Ax7"},
          {"XEL", "xel:ys4peuzztwl67rzhsdu0yxfzwcfmgt85uu53hycpeeary7n8qvysqmxznt0"},
          {"KLS", "karlsen:qqdd38vk2dgvla8gxpma207qn3vpz46a6xu0nn4cxkxfvcqhehrak7872u9y4"},
          {"CFX", "cfx:aamuh6xzbac3a24k33nbge082cwzfv3szyva2n2asj"},
          {"BTC", "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa"},
          {"BTC", "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4"}};
}

void expect_only_it_is_sound(const WalletForm& form, const std::string& address) {
  EXPECT_EQ(form.fit(address), WalletFit::valid) << address;
  for (std::size_t i = 10; i < address.size(); i += 3) {
    std::string mistyped = address;
    mistyped[i] = address[i] == '2' ? '3' : '2';
    EXPECT_EQ(form.fit(mistyped), WalletFit::mistyped) << mistyped;
  }
}

TEST(Coins, TellASoundAddressFromOneWithAWrongCharacter) {
  for (const auto& [ticker, address] : sample_addresses()) {
    expect_only_it_is_sound(find_coin(ticker)->wallet, address);
  }
  // Monero's general fund, in the form that Zano, Ryo and Sumokoin share with it.
  expect_only_it_is_sound(
      {"", {{"4", 0, Checksum::cryptonote}}},
      "44AFFq5kSiGBoZ4NMDwYtN18obc8AemS33DBLWs3H7otXft3XjrpDtQGv7SqSsaBYBb98uNbr2VBBEt7f2wfn3RVGQBEP3A");
  // Alice, of Substrate's development chains, in the form that Quantus shares with them.
  expect_only_it_is_sound({"", {{"5", 48, Checksum::ss58}}},
                          "5GrwvaEF5zXb26Fz9rcQpDWS57CtERHpNehXCPcNoHGKutQY");
  EXPECT_EQ(find_coin("ETC")->wallet.fit("0xfce199c0ef9a4e424d3c911e0c75d85939041b0f"), WalletFit::valid);
  EXPECT_EQ(find_coin("ETC")->wallet.fit("RRtjfHthvS2KVm6sgMJmhaLjcjCYiJscNY"), WalletFit::other_coin);
}

TEST(Coins, AreFoundByTickerOrName) {
  for (const Coin& coin : coins()) {
    EXPECT_EQ(find_coin(coin.ticker), &coin);
    EXPECT_EQ(find_coin(coin.name), &coin);
    ASSERT_NE(find_algorithm(coin.algorithm_name), nullptr) << coin.ticker;
    EXPECT_EQ(coin.algorithm().name, coin.algorithm_name);
  }
  EXPECT_EQ(find_coin("ethereum-classic"), find_coin("etc"));
  EXPECT_EQ(default_coin().ticker, "MINTME");
}

TEST(Coins, TheAddressIsFoundInALogin) {
  EXPECT_EQ(address_in("solo:cfx:aamuh6xzbac3.rig"), "cfx:aamuh6xzbac3");
  EXPECT_EQ(address_in("0x12ab12ab12ab12ab/rig/me@mail.example"), "0x12ab12ab12ab12ab");
  EXPECT_EQ(address_in("RRtjfHthvS2KVm6sg:password"), "RRtjfHthvS2KVm6sg");
}

}  // namespace
}  // namespace sluice
