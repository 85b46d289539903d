#include "app/commands.h"
#include "app/control/controls.h"
#include "backend/opencl/search/plan.h"
#include "config/file.h"
#include "net/pool/pool_client.h"
#include "platform/terminal.h"
#include "settings/pool.h"

namespace sluice {

ExitStatus dry_run(const App& app) {
  const Config& config = app.config();
  for (const PoolSettings& pool : config.network.pools) {
    // Only a warning, so that a file with a placeholder for its wallet can still be converted.
    try {
      check_pool(pool);
    } catch (const UsageError& error) {
      app.log.warning("{}", error.what());
    }
  }
  check_groups_share_no_gpu(split_into_groups(config.network));
  config.devices.gpu_flags.check();
  for (const GpuEntry& entry : config.devices.entries) config.devices.gpu_flags.over(entry.gpu).check();
  if (config.algorithm) opencl::check_settings(*config.algorithm, config.devices.flags);
  for (const GpuEntry& entry : config.devices.entries) {
    const Algorithm* algorithm = entry.algorithm ? entry.algorithm : config.algorithm;
    if (algorithm && entry.enabled)
      opencl::check_settings(*algorithm, config.devices.flags.over(entry.settings));
  }
  // What a terminal shows ends up in bug reports.
  const Config shown = is_terminal(stdout) ? config::with_secrets_masked(config) : config;
  if (shown != config) app.log.info("secrets are masked on a terminal; redirect the output to get them");
  print_result(config::to_json(shown));
  return ExitStatus::done;
}

ExitStatus mine(const App& app) {
  // Before any driver is asked.
  for (const PoolSettings& pool : app.config().network.pools) check_pool(pool);
  Loop loop;
  Miner miner(app, loop, app.config());
  return run_with_controls(app, loop, miner, app.invocation.shares);
}

}  // namespace sluice
