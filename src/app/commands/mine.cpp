#include "app/commands.h"
#include "app/control/controls.h"

namespace sluice {

ExitStatus mine(const App& app) {
  // Before any driver is asked.
  for (const PoolSettings& pool : app.config().network.pools) check_pool(pool);
  Loop loop;
  Miner miner(app, loop, app.config());
  return run_with_controls(app, loop, miner, app.invocation.shares);
}

}  // namespace sluice
