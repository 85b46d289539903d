#pragma once

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <string>

namespace sluice {

// An estimate for one day, in the currency of the prices.
struct Earnings {
  double revenue = 0;
  std::optional<double> cost;  // Of the power. Unset if the watts cannot be read.

  double profit() const { return revenue - cost.value_or(0); }
};

// Small amounts get more places: "1.70", "0.0042".
inline std::string format_amount(double amount) {
  return fmt::format("{:.{}f}", amount, amount != 0 && std::abs(amount) < 0.1 ? 4 : 2);
}

}  // namespace sluice
