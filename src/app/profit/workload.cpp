#include "app/profit/workload.h"

#include <algorithm>

#include "backend/opencl/driver/memory_budget.h"

namespace sluice {

std::string Workload::name() const {
  return dual_coin ? fmt::format("{}+{}", coin->ticker, dual_coin->ticker) : std::string(coin->ticker);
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
  const auto is_enabled = [&](const Algorithm* it) { return settings.is_enabled(device.identity, *it); };
  if (!is_enabled(algorithm) || dag_bytes() > opencl::memory_budget(device).most) return false;
  return !dual_coin || (is_enabled(algorithm->dual) &&
                        settings.for_device(device.identity, *algorithm).dual_intensity != 0U);
}

bool Workload::has_prices(const Prices& prices) const {
  return prices.contains(coin) && (!dual_coin || prices.contains(dual_coin));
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
