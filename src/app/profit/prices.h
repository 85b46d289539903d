// What the coins pay, and how that is read from the formats in docs/profit.md. There is no I/O here.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "crypto/coin.h"

namespace sluice {

using WallClock = std::chrono::system_clock;

struct Price {
  static constexpr Seconds lifetime{6 * 3600};

  double per_hashrate = 0;  // What 1 H/s earns in a day.
  WallClock::time_point time;
  std::string source;

  Seconds age(WallClock::time_point now = WallClock::now()) const;
  bool is_stale(WallClock::time_point now = WallClock::now()) const { return age(now) > lifetime; }
};

using Prices = std::map<const Coin*, Price>;

// The content of one file or reply.
struct PriceSheet {
  static constexpr std::size_t max_bytes = 1 << 20;

  Prices prices;
  bool is_in_bitcoin = false;        // As WhatToMine's are.
  std::optional<Price> bitcoin;      // Its `per_hashrate` holds the dollars for one bitcoin.
  std::vector<std::string> unknown;  // Names in sluice's own format that are no coin.
};

// `time` stands for the prices that state none. Throws runtime_error, with the cause.
PriceSheet parse_prices(std::string_view text, const std::string& source, WallClock::time_point time);

// Throws runtime_error if a price has changed by more than any market could since the same source's last.
void check_price_changes(const PriceSheet& last, const PriceSheet& fresh);

// A later sheet wins, unless its price is the stale one. Prices in bitcoin become dollars, and are left out
// if no sheet has Bitcoin's own.
Prices combine_prices(const std::vector<PriceSheet>& sheets);

// The sources and the age of the oldest price of each: "prices.json (12 min old)".
std::string describe_prices(const Prices& prices);

// The coin that the user named, or else the only one that the algorithm mines. Null if there is none.
const Coin* priced_coin(const Coin* named, const Algorithm* algorithm);

}  // namespace sluice
