#include "crypto/coin.h"

#include <algorithm>
#include <string>

#include "base/text.h"

namespace sluice {
namespace {

std::vector<Coin> known_coins() {
  using enum Checksum;
  // Each further letter starts the addresses of scripts.
  const auto like_bitcoin = [](std::string_view description, std::string_view letters) {
    WalletForm form{description};
    for (std::size_t i = 0; i < letters.size(); ++i)
      form.kinds.push_back({letters.substr(i, 1), 34, base58_sha256d});
    return form;
  };
  const WalletForm like_ethereum{"0x and 40 hex digits", {{"0x", 42, letter_case}}};
  // clang-format off
  return {
      {"RVN", "Ravencoin", "kawpow", like_bitcoin("R..., 34 characters", "Rr"), 4'690'000, {"raven"}},
      {"ETC", "Ethereum Classic", "etchash", like_ethereum, 26'000'000},
      {"QTC", "Quantus", "quantus", {"qz..., 49 characters", {{"qz", 49, ss58}}}, 0, {"quan"}},
      {"ERG", "Ergo", "autolykos2", {"9..., 51 characters", {{"9", 51, base58_blake2b}}}, 1'950'000},
      {"XEL", "Xelis", "xelishashv3", {"xel: and 59 characters", {{"xel:", 0, bech32}}}},
      {"CFX", "Conflux", "octopus", {"cfx: and 42 characters", {{"cfx:", 46, cash_address_conflux}}}, 164'200'000},
      {"IRON", "Iron Fish", "fishhash", {"64 hex digits", {{"", 64, hex_none}}}},
      {"KLS", "Karlsen", "karlsenhashv2", {"karlsen: and 61 or 63 characters", {{"karlsen:", 0, cash_address}}}},
      {"ZANO", "Zano", "progpowz",
       {"Zx..., 97 characters", {{"Zx", 0, cryptonote}, {"iZ", 0, cryptonote}, {"aZx", 0, cryptonote}, {"aiZX", 0, cryptonote}}},
       4'011'000},
      {"FIRO", "Firo", "firopow", like_bitcoin("a..., 34 characters", "aZ"), 1'437'000},
      {"QUAI", "Quai", "kawpow", like_ethereum, 4'690'000},  // Its jobs carry Ravencoin's height.
      {"XNA", "Neurai", "kawpow", like_bitcoin("N..., 34 characters", "Nop"), std::nullopt},
      {"NEOX", "Neoxa", "kawpow", like_bitcoin("G..., 34 characters", "Gr"), std::nullopt},
      {"ETHW", "EthereumPoW", "ethash", like_ethereum, 25'740'000},
      {"OCTA", "OctaSpace", "ethash", like_ethereum, 11'030'000},
      {"EVR", "Evrmore", "evrprogpow", like_bitcoin("E..., 34 characters", "E"), 2'175'000},
      {"MEWC", "Meowcoin", "meowpow", {"M..., 34 characters", {{"M", 34, base58_sha256d}, {"mewc1", 0, bech32}}}, 2'232'000},
      {"TLS", "Telestai", "meraki", like_bitcoin("T..., 34 characters", "T"), 1'255'000},
      {"MINTME", "MintMe", "lyra2v2-webchain", like_ethereum, 0, {"webchain"}},
      {"RYO", "Ryo", "cn/gpu", {"RYo...", {{"RYo", 0, cryptonote}}}},
      {"SUMO", "Sumokoin", "cn/r", {"Su...", {{"Su", 0, cryptonote}}}},
      {"BTC", "Bitcoin", "sha256d",
       {"bc1..., 1... or 3...", {{"bc1", 0, bech32}, {"1", 0, base58_sha256d}, {"3", 34, base58_sha256d}}}, 0, {}, true},
  };
  // clang-format on
}

// "Iron Fish" and "iron-fish" are "ironfish".
std::string coin_key(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
  return key;
}

}  // namespace

const Algorithm& Coin::algorithm() const {
  return *find_algorithm(algorithm_name);
}

bool Coin::is_mined_with(const Algorithm& other) const {
  return other.name == algorithm_name || other.name == std::string(algorithm_name) + "-mini";
}

const std::vector<Coin>& coins() {
  static const std::vector<Coin> table = known_coins();
  return table;
}

const Coin* find_coin(std::string_view name) {
  const std::string key = coin_key(name);
  const auto found = std::ranges::find_if(coins(), [&](const Coin& coin) {
    return key == coin_key(coin.ticker) || key == coin_key(coin.name) ||
           std::ranges::count(coin.aliases, key) > 0;
  });
  return found == coins().end() ? nullptr : &*found;
}

std::string CoinPair::ticker() const {
  return std::string(main->ticker) + '+' + std::string(dual->ticker);
}

std::vector<CoinPair> coin_pairs() {
  std::vector<CoinPair> found;
  for (const Coin& main : coins()) {
    for (const Coin& dual : coins()) {
      if (const Algorithm* pair = find_pair(&main.algorithm(), &dual.algorithm()))
        found.push_back({&main, &dual, pair});
    }
  }
  return found;
}

std::string list_of_pairs() {
  std::vector<std::string> names;
  for (const CoinPair& pair : coin_pairs())
    names.push_back(pair.ticker() + " (" + std::string(pair.algorithm->name) + ')');
  return "the pairs, with the main coin first, are " + join(names);
}

const Coin& default_coin() {
  return *std::ranges::find(coins(), default_algorithm().name, &Coin::algorithm_name);
}

}  // namespace sluice
