#include "app/profit/workload.h"

#include <algorithm>

#include "backend/opencl/driver/memory_budget.h"
#include "base/text.h"

namespace sluice {

std::string Workload::name() const {
  return dual_coin ? CoinPair{coin, dual_coin}.ticker() : std::string(coin->ticker);
}

std::optional<std::uint64_t> Workload::height() const {
  const Coin& first = *std::ranges::find(coins(), coin->algorithm_name, &Coin::algorithm_name);
  const std::optional<std::uint64_t> known = coin->height ? coin->height : first.height;
  return known == 0U || algorithm->is_miniature ? std::nullopt : known;
}

std::uint64_t Workload::dag_bytes() const {
  return algorithm->memory_needed(height().value_or(0));
}

bool Workload::suits(const opencl::Device& device, const DeviceSettings& settings) const {
  const bool is_allowed = dual_coin ? settings.allows_pair(device.identity, *algorithm)
                                    : settings.is_enabled(device.identity, *algorithm);
  return is_allowed && dag_bytes() <= opencl::memory_budget(device).most;
}

bool Workload::has_prices(const Prices& prices) const {
  return prices.contains(coin) && (!dual_coin || prices.contains(dual_coin));
}

bool Workload::has_fresh_prices(const Prices& prices) const {
  return has_prices(prices) && !prices.at(coin).is_stale() &&
         (!dual_coin || !prices.at(dual_coin).is_stale());
}

std::string Workload::format_hashrates(const Measurement& measured) const {
  return format_hashrate(measured.hashrate) +
         (dual_coin ? " + " + format_hashrate(measured.dual_hashrate) : "");
}

std::optional<Earnings> Workload::earnings(const Measurement& measured, const Prices& prices,
                                           double power_cost) const {
  if (!has_prices(prices)) return std::nullopt;
  Earnings made{.revenue = measured.hashrate * prices.at(coin).per_hashrate};
  if (dual_coin) made.revenue += measured.dual_hashrate * prices.at(dual_coin).per_hashrate;
  if (measured.watts) made.cost = *measured.watts / 1000 * 24 * power_cost;
  return made;
}

std::optional<double> Workload::dual_worth(const Prices& prices) const {
  if (!dual_coin || !has_prices(prices) || prices.at(coin).per_hashrate == 0) return std::nullopt;
  return prices.at(dual_coin).per_hashrate / prices.at(coin).per_hashrate;
}

}  // namespace sluice
