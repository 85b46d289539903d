#include "app/commands.h"
#include "app/miner.h"

namespace sluice {

ExitStatus mine(const App& app) {
  const NetworkSettings& network = app.config().network;
  for (const PoolSettings& pool : network.pools) check_pool(pool);
  const Algorithm* named = network.pools.front().algorithm;
  Loop loop;
  return Miner(app, loop, network, named ? named : &default_algorithm()).run(app.invocation.shares);
}

}  // namespace sluice
