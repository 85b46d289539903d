#include "app/commands.h"
#include "app/commands/coin_chart.h"
#include "base/json.h"

namespace sluice {

ExitStatus list_coins(const App& app) {
  const std::vector<opencl::Device> devices = devices_to_chart(app);
  if (!app.invocation.json) {
    print_result(coin_chart(coins(), devices));
    return ExitStatus::done;
  }
  Json list = Json::array();
  for (const Coin& coin : coins()) {
    const auto holders = holders_of(coin, devices);
    list.push(
        Json::object({{"ticker", coin.ticker},
                      {"name", coin.name},
                      {"algo", coin.algorithm_name},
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
