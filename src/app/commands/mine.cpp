#include "app/attendants.h"
#include "app/commands.h"
#include "app/miner.h"
#include "app/reloader.h"
#include "base/text.h"
#include "net/protocols/table.h"

namespace sluice {

ExitStatus mine(const App& app) {
  const NetworkSettings& network = app.config().network;
  for (const PoolSettings& pool : network.pools) check_pool(pool);
  Loop loop;
  loop.on_return([&](Seconds time) {
    app.log.warning("for {}, the miner was stopped, or the machine slept", format_duration(time));
  });
  Miner miner(app, loop, app.config(), likely_algorithm(network.pools.front()));
  Attendants attendants(app, loop, miner);
  Reloader reloader(app, loop, miner, attendants.api);
  return miner.run(app.invocation.shares);
}

}  // namespace sluice
