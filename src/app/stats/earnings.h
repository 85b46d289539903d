#pragma once

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <optional>
#include <string>

#include "base/clock.h"

namespace sluice {

// An estimate for one day, in the currency of the prices.
struct Earnings {
  double revenue = 0;
  std::optional<double> cost;  // Of the power. Unset if the watts cannot be read.

  double profit() const { return revenue - cost.value_or(0); }
};

// What a running miner earns at its present hashrates and watts.
struct ProfitEstimate {
  std::map<std::size_t, Earnings> by_gpu;  // Of those whose coins have a price.
  std::string prices;                      // Their sources and ages, in words.
  Seconds price_age{};                     // Of the oldest.

  // Its cost is that of the GPUs whose watts can be read.
  Earnings total() const {
    Earnings sum;
    for (const auto& [gpu, it] : by_gpu) {
      sum.revenue += it.revenue;
      if (it.cost) sum.cost = sum.cost.value_or(0) + *it.cost;
    }
    return sum;
  }
};

// Small amounts get more places: "1.70", "0.0042".
inline std::string format_amount(double amount) {
  return fmt::format("{:.{}f}", amount, amount != 0 && std::abs(amount) < 0.1 ? 4 : 2);
}

}  // namespace sluice
