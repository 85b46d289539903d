#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crypto/algorithm.h"
#include "crypto/wallet.h"

namespace sluice {

struct Coin {
  static constexpr std::string_view height_date = "2026-12";  // The month that the heights are estimates for.

  std::string_view ticker;
  std::string_view name;
  std::string_view algorithm_name;
  WalletForm wallet;
  std::optional<std::uint64_t> height = 0;  // Zero if the height does not matter, unset if it is unknown.
  std::vector<std::string_view> aliases;    // In lower case.
  bool needs_asic = false;                  // A GPU earns nothing with it.

  const Algorithm& algorithm() const;
  bool is_mined_with(const Algorithm& other) const;  // True for the coin's algorithm and its NAME-mini form.
};

// Among coins that share an algorithm, the best known comes first.
const std::vector<Coin>& coins();

// By ticker or name, in any letter case. Null if there is none.
const Coin* find_coin(std::string_view name);

// Two coins that one GPU can mine at once.
struct CoinPair {
  const Coin* main = nullptr;
  const Coin* dual = nullptr;
  const Algorithm* algorithm = nullptr;

  std::string ticker() const;  // "XEL+QTC"
};

std::vector<CoinPair> coin_pairs();
// For an error: "the pairs, with the main coin first, are ETC+QTC (etchash+quantus), ...".
std::string list_of_pairs();

// The coin that is mined when none is named and the wallet has this coin's form.
const Coin& default_coin();

}  // namespace sluice
