#include <algorithm>
#include <string>

#include "app/commands.h"
#include "app/control/controls.h"
#include "base/text.h"
#include "net/pool/demo_pool.h"

namespace sluice {
namespace {

constexpr std::uint64_t default_shares = 10;
constexpr double no_shares = 0x1p62;     // Hashes per share, until the hashrate is known.
constexpr double finds_per_batch = 150;  // Well within what a batch can report.

// Aims at 5 s in all. The verifier and the pool each hash every share, and must keep up.
double shares_per_second(std::uint64_t shares, const Algorithm& algorithm) {
  const auto hasher = algorithm.make_hasher(algorithm);
  const Bytes input = from_hex(algorithm.known_answer.input).value();
  hasher->hash(input, algorithm.known_answer.height);  // The first may build a light cache.
  const auto start = Clock::now();
  hasher->hash(input, algorithm.known_answer.height);
  const double cpu_limit = 0.4 / since(start).count();
  return std::min({std::max(static_cast<double>(shares) / 5, 2.0), cpu_limit, 250.0});
}

// False while no device has a hashrate yet.
bool fit_pool_to(const std::vector<GpuStatus>& gpus, double share_rate, DemoPool& pool, const App& app) {
  double rate = 0;
  Seconds longest_batch{0};
  for (const GpuStatus& gpu : gpus) {
    if (gpu.disabled || !(gpu.recent_rate > 0.0)) continue;
    rate += *gpu.recent_rate;
    longest_batch = std::max(longest_batch, Seconds(gpu.batch_size / *gpu.recent_rate));
  }
  if (rate == 0) return false;
  app.log.info("measured about {}, and the demo pool sets its difficulty to suit", format_hashrate(rate));
  pool.set_job_interval(app.invocation.job_time.value_or(std::max(Seconds{10}, 5 * longest_batch)));
  pool.set_hashes_per_share(
      std::max({rate / share_rate, rate * longest_batch.count() / finds_per_batch, 1.0}));
  return true;
}

}  // namespace

ExitStatus demo(const App& app) {
  const Algorithm& algorithm = app.config().algorithm ? *app.config().algorithm : default_algorithm();
  const std::uint64_t shares = app.invocation.shares.value_or(default_shares);
  const double share_rate = shares_per_second(shares, algorithm);

  app.log.info("the demo pool asks for no shares until the hashrate is known");
  Loop loop;
  DemoPool pool(loop, algorithm, app.log, app.invocation.dialect, app.invocation.height.value_or(1));
  pool.set_hashes_per_share(no_shares);
  pool.set_job_interval(Seconds{3600});
  Config config = app.config();
  config.network.pools = {pool.settings()};
  config.devices.pause_on_battery = 0;
  Miner miner(app, loop, config);
  miner.set_calibration_difficulty(no_shares / 2);
  Timer calibration(loop);
  calibration.every(Seconds{0.25}, [&] {
    if (fit_pool_to(miner.snapshot().groups.front().gpus, share_rate, pool, app)) calibration.cancel();
  });

  const ExitStatus status = run_with_controls(app, loop, miner, shares);
  const DemoPool::PoolStats stats = pool.stats();
  std::uint64_t wrong = 0;
  const Snapshot end = miner.snapshot();
  for (const GpuStatus& gpu : end.groups.front().gpus) wrong += gpu.wrong;
  const bool flawless = stats.invalid + wrong == 0;
  std::string verdict =
      fmt::format("the demo pool recomputed every share that it got: {} accepted, {} stale, {} rejected",
                  stats.accepted, stats.stale, stats.invalid);
  if (const std::uint64_t dropped = end.groups.front().stats.total.dropped; dropped > 0)
    verdict += fmt::format("; the miner held back {} more as stale", dropped);
  if (wrong > 0) verdict += fmt::format("; {} wrong hashes were held back", wrong);
  app.log.write(flawless ? Level::info : Level::error, verdict);
  return flawless || status != ExitStatus::done ? status : ExitStatus::failure;
}

}  // namespace sluice
