#include "app/attendants.h"
#include "app/commands.h"
#include "app/miner.h"
#include "app/reloader.h"
#include "net/protocols/common/dialect.h"

namespace sluice {

ExitStatus mine(const App& app) {
  const NetworkSettings& network = app.config().network;
  for (const PoolSettings& pool : network.pools) check_pool(pool);
  Loop loop;
  Miner miner(app, loop, app.config(), likely_algorithm(network.pools.front()));
  Attendants attendants(app, loop, miner);
  Reloader reloader(app, loop, miner, attendants.api);
  return miner.run(app.invocation.shares);
}

}  // namespace sluice
