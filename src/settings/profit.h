#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/endpoint.h"

namespace sluice {

// A file or a URL with prices.
struct PriceSource {
  std::string text;                // As the user gave it.
  std::optional<Endpoint> server;  // Unset for a file.
  bool is_tls = false;
  std::vector<std::string> paths;  // Of the file, or on the server. WhatToMine has two.
  Seconds least_interval{};        // Between two requests.

  // For messages. The query of a URL may hold a key, so it is left out.
  std::string label() const { return server ? text.substr(0, text.find('?')) : text; }
  bool operator==(const PriceSource&) const = default;
};

struct ProfitSettings {
  std::vector<PriceSource> sources;  // Where two have a price for a coin, the later one wins.
  double power_cost = 0;             // Of one kWh, in the currency of the prices.
  bool switches = false;             // Pools of different coins are candidates, and not backups.
  Seconds switch_interval{600};      // Between two looks at the prices, and the least time on one coin.
  std::optional<double> min_profit;  // Per day. Below it, a GPU pauses.

  bool operator==(const ProfitSettings&) const = default;
};

}  // namespace sluice
