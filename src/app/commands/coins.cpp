#include "app/commands/coins.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

#include "app/commands.h"
#include "backend/opencl/driver/discovery.h"
#include "backend/opencl/driver/memory_budget.h"
#include "base/json.h"
#include "base/text.h"

namespace sluice {
namespace {

std::vector<std::string> pairs_led_by(const Coin& coin) {
  std::vector<std::string> tickers;
  for (const CoinPair& pair : coin_pairs()) {
    if (pair.main->ticker == coin.ticker) tickers.push_back(pair.ticker());
  }
  return tickers;
}

}  // namespace

std::vector<opencl::Device> selected_gpus(const App& app) try {
  const DeviceSettings& settings = app.config().devices;
  return opencl::select_devices(opencl::find_devices(settings, app.log), settings, app.log);
} catch (const NoDeviceError& error) {
  app.log.write_lines(Level::warning, error.what());
  return {};
}

std::string coin_table(const std::vector<Coin>& list, const std::vector<opencl::Device>& devices) {
  std::string text;
  for (const opencl::Device& device : devices) {
    text += fmt::format("{}: {}, {} usable\n", device.label(), printable(device.name),
                        format_size(opencl::memory_budget(device).most));
  }
  constexpr std::string_view row = "{:<7} {:<17} {:<17} {:<9} {:<9} {}\n";
  text += fmt::format(row, "\nCoin   ", "Name", "Algorithm", "VRAM", "Fits GPU", "Wallet");
  for (const Coin& coin : list) {
    const auto memory = memory_of(coin);
    const auto holders = gpus_that_fit(coin, devices);
    const std::string fits = !holders           ? "?"
                             : holders->empty() ? "none"
                             : holders->size() == devices.size()
                                 ? "all"
                                 : fmt::format("{}", fmt::join(*holders, ","));
    text += fmt::format(row, coin.ticker, coin.name, coin.algorithm_name,
                        !memory        ? "?"
                        : *memory == 0 ? "little"
                                       : format_size(*memory),
                        fits, coin.wallet.description);
  }
  text += fmt::format("\nThe VRAM is an estimate for {}. The DAG of most coins grows over time.\n",
                      Coin::height_date);
  std::vector<std::string> pairs;
  for (const Coin& coin : list) std::ranges::copy(pairs_led_by(coin), std::back_inserter(pairs));
  return pairs.empty() ? text
                       : text + "Dual mining runs two coins on one GPU at once: " + join(pairs) + ".\n";
}

ExitStatus list_coins(const App& app) {
  const std::vector<opencl::Device> devices = selected_gpus(app);
  if (!app.invocation.json) {
    print_result(coin_table(coins(), devices));
    return ExitStatus::done;
  }
  Json list = Json::array();
  for (const Coin& coin : coins()) {
    const auto holders = gpus_that_fit(coin, devices);
    const std::vector<std::string> pairs = pairs_led_by(coin);
    list.push(
        Json::object({{"ticker", coin.ticker},
                      {"name", coin.name},
                      {"algo", coin.algorithm_name},
                      {"pairs", Json::array({pairs.begin(), pairs.end()})},
                      {"wallet", coin.wallet.description},
                      {"memory", memory_of(coin)},
                      {"height", coin.height},
                      {"date", Coin::height_date},
                      {"devices", holders ? Json::array({holders->begin(), holders->end()}) : Json()}}));
  }
  print_result(list.pretty() + '\n');
  return ExitStatus::done;
}

}  // namespace sluice
