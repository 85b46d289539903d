#include "app/commands/profit.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "app/commands.h"
#include "app/profit/price_feed.h"
#include "app/profit/survey.h"
#include "base/json.h"
#include "base/text.h"

namespace sluice {
namespace {

struct RankedCoin : Rating {
  std::optional<Earnings> earnings;
};

// By GPU, and then the best first.
std::vector<RankedCoin> rank(const App& app, const std::vector<opencl::Device>& devices, const Prices& prices,
                             double power_cost) {
  std::vector<RankedCoin> ranking;
  for (const Rating& it : survey(app, devices, prices))
    ranking.push_back({it, it.workload.earnings(it.measured, prices, power_cost)});
  std::ranges::stable_sort(ranking, {}, [](const RankedCoin& it) {
    return std::tuple(it.gpu, !it.earnings, -it.earnings.value_or(Earnings{}).profit());
  });
  return ranking;
}

Json json_of(const RankedCoin& row, const Prices& prices) {
  const Workload& workload = row.workload;
  const std::optional<Earnings>& earnings = row.earnings;
  const Price* const price = earnings ? &prices.at(workload.coin) : nullptr;
  return Json::object({{"gpu", row.gpu},
                       {"coin", workload.name()},
                       {"algo", workload.algorithm->name},
                       {"hashrate", row.measured.hashrate},
                       {"dual_hashrate", workload.dual_coin ? Json(row.measured.dual_hashrate) : Json()},
                       {"watts", row.measured.watts},
                       {"revenue", earnings ? Json(earnings->revenue) : Json()},
                       {"cost", earnings ? Json(earnings->cost) : Json()},
                       {"profit", earnings ? Json(earnings->profit()) : Json()},
                       {"price_source", price ? Json(printable(price->source)) : Json()},
                       {"price_age", price ? Json(std::round(price->age().count())) : Json()}});
}

constexpr std::string_view hashrate_columns = "  {:<9} {:>25} {:>6}";
constexpr std::string_view money_columns = " {:>9} {:>9} {:>9}";

std::string line_of(const RankedCoin& row) {
  const Measurement& measured = row.measured;
  std::string line =
      fmt::format(hashrate_columns, row.workload.name(), row.workload.format_hashrates(measured),
                  measured.watts ? fmt::format("{:.0f}", *measured.watts) : "?");
  if (const auto& it = row.earnings) {
    line += fmt::format(money_columns, format_amount(it->revenue), it->cost ? format_amount(*it->cost) : "?",
                        format_amount(it->profit()));
    if (it->profit() < 0) line += "  loses money";
  }
  return line + '\n';
}

std::string table_of(const opencl::Device& device, std::vector<RankedCoin> rows, const Prices& prices) {
  std::erase_if(rows, [&](const RankedCoin& it) { return it.gpu != device.identity.index; });
  std::string text = fmt::format("{}: {}\n", device.label(), printable(device.name));
  if (rows.empty()) return text + "  No coin could be measured on this GPU.\n\n";
  text += fmt::format(hashrate_columns, "Coin", "Hashrate", "Watts");
  text += prices.empty() ? "\n" : fmt::format(money_columns, "Revenue", "Power", "Profit") + '\n';
  for (const RankedCoin& row : rows) text += line_of(row);
  if (std::ranges::any_of(rows, [](const RankedCoin& it) { return !it.measured.watts; })) {
    text += fmt::format("  The watts of this GPU cannot be read{}.\n",
                        prices.empty() ? "" : ", so its profit leaves out the cost of power");
  }
  return text + '\n';
}

std::string footnote(const Prices& prices, const ProfitSettings& settings) {
  if (prices.empty()) {
    return "There are no prices, so revenue and profit are unknown. Add them with --prices whattomine, or "
           "with\n"
           "--prices FILE or URL, and give the price of one kWh with --power-cost 0.12.\n";
  }
  return fmt::format(
      "Amounts are estimates for one day, before the pool's fee. {}\nThe prices are from {}.\n",
      settings.power_cost > 0 ? fmt::format("One kWh costs {}.", settings.power_cost)
                              : "Power counts as free: --power-cost sets the price of one kWh.",
      describe_prices(prices));
}

}  // namespace

std::string profit_tables(const App& app, const std::vector<opencl::Device>& devices,
                          const ProfitSettings& settings) {
  const Prices prices = fetch_prices(app, settings.sources);
  const std::vector<RankedCoin> ranking = rank(app, devices, prices, settings.power_cost);
  std::string text;
  for (const opencl::Device& device : devices) text += table_of(device, ranking, prices);
  return text + footnote(prices, settings);
}

ExitStatus show_profit(const App& app) {
  const ProfitSettings& settings = app.config().profit;
  const std::vector<opencl::Device> devices = app.open_devices();
  if (!app.invocation.json) {
    print_result(profit_tables(app, devices, settings));
    return ExitStatus::done;
  }
  const Prices prices = fetch_prices(app, settings.sources);
  Json list = Json::array();
  for (const RankedCoin& row : rank(app, devices, prices, settings.power_cost))
    list.push(json_of(row, prices));
  print_result(list.pretty() + '\n');
  return ExitStatus::done;
}

}  // namespace sluice
