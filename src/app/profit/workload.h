#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "app/profit/prices.h"
#include "app/stats/earnings.h"
#include "backend/opencl/driver/device.h"

namespace sluice {

// What one GPU makes of a workload.
struct Measurement {
  double hashrate = 0;
  double dual_hashrate = 0;  // Of a pair's second coin.
  std::optional<double> watts;
};

// A coin, or a pair of coins, that a GPU could mine.
struct Workload {
  const Algorithm* algorithm = nullptr;  // A pair's row, if there is a second coin.
  const Coin* coin = nullptr;
  const Coin* dual_coin = nullptr;

  std::string name() const;  // "XEL" or "XEL+QTC"
  // A recent block height. A coin whose own is not known has that of its algorithm's first coin.
  std::optional<std::uint64_t> height() const;
  std::uint64_t dag_bytes() const;
  // Whether the GPU has the VRAM, and the settings let it mine this.
  bool suits(const opencl::Device& device, const DeviceSettings& settings) const;
  bool has_prices(const Prices& prices) const;
  bool has_fresh_prices(const Prices& prices) const;
  std::string format_hashrates(const Measurement& measured) const;
  // Nothing unless each coin has a price.
  std::optional<Earnings> earnings(const Measurement& measured, const Prices& prices,
                                   double power_cost) const;
  // As Assignment::dual_worth.
  std::optional<double> dual_worth(const Prices& prices) const;

  bool operator==(const Workload&) const = default;
};

}  // namespace sluice
