#include "app/commands.h"
#include "app/miner.h"
#include "net/dialects/dialect.h"

namespace sluice {

ExitStatus mine(const App& app) {
  const NetworkSettings& network = app.config().network;
  for (const PoolSettings& pool : network.pools) check_pool(pool);
  Loop loop;
  return Miner(app, loop, network, likely_algorithm(network.pools.front())).run(app.invocation.shares);
}

}  // namespace sluice
