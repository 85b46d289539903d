#include <algorithm>
#include <deque>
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
double shares_per_second(std::uint64_t shares, const Algorithm& algorithm, double cores) {
  const auto hasher = algorithm.make_hasher(algorithm);
  const Bytes input = from_hex(algorithm.known_answer.input).value();
  hasher->hash(input, algorithm.known_answer.height);  // The first may build a light cache.
  const auto start = Clock::now();
  hasher->hash(input, algorithm.known_answer.height);
  const double cpu_limit = 0.4 * cores / since(start).count();
  return std::min({std::max(static_cast<double>(shares) / 5, 2.0), cpu_limit, 250.0});
}

// One coin of the demo, with its pool.
class DemoCoin {
 public:
  DemoCoin(const App& app, Loop& loop, const Algorithm& algorithm, bool is_dual, double share_rate)
      : app_(app),
        is_dual_(is_dual),
        share_rate_(share_rate),
        log_(is_dual ? app.log.named("dual") : app.log),
        pool_(loop, algorithm, log_, is_dual ? std::nullopt : app.invocation.dialect,
              is_dual ? 1 : app.invocation.height.value_or(1)) {
    pool_.set_hashes_per_share(no_shares);
    pool_.set_job_interval(Seconds{3600});
  }

  PoolSettings settings() const {
    PoolSettings settings = pool_.settings();
    settings.dual = is_dual_;
    return settings;
  }

  // Sets the pool's difficulty, as soon as a GPU has a hashrate.
  void calibrate(const GroupSnapshot& group) {
    double rate = 0;
    Seconds longest_batch{0};
    for (const GpuStatus& gpu : group.gpus) {
      if (gpu.disabled || !(gpu.recent_rate > 0.0)) continue;
      rate += *gpu.recent_rate;
      longest_batch = std::max(longest_batch, Seconds(gpu.batch_size / *gpu.recent_rate));
    }
    // A second coin's hashrate changes a lot, as the main coin starts and the balance is found.
    const double steady_rate = group.total_hashrates().front().value_or(calibrated_rate_);
    const bool has_changed =
        rate > 2 * calibrated_rate_ || std::max(rate, steady_rate) < calibrated_rate_ / 4;
    if (rate == 0 || (calibrated_rate_ > 0 && !(is_dual_ && has_changed))) return;
    calibrated_rate_ = rate;
    log_.info("measured about {}, and the demo pool sets its difficulty to suit", format_hashrate(rate));
    pool_.set_job_interval(app_.invocation.job_time.value_or(std::max(Seconds{10}, 5 * longest_batch)));
    pool_.set_hashes_per_share(
        std::max({rate / share_rate_, rate * longest_batch.count() / finds_per_batch, 1.0}));
  }

  // True if no share and no hash was wrong.
  bool report_verdict(const GroupSnapshot& group) const {
    const DemoPool::PoolStats stats = pool_.stats();
    std::uint64_t wrong = 0;
    for (const GpuStatus& gpu : group.gpus) wrong += gpu.wrong;
    const bool flawless = stats.invalid + wrong == 0;
    std::string verdict =
        fmt::format("the demo pool recomputed every share that it got: {} accepted, {} stale, {} rejected",
                    stats.accepted, stats.stale, stats.invalid);
    if (const std::uint64_t dropped = group.stats.total.dropped; dropped > 0)
      verdict += fmt::format("; the miner held back {} more as stale", dropped);
    if (wrong > 0) verdict += fmt::format("; {} wrong hashes were held back", wrong);
    log_.write(flawless ? Level::info : Level::error, verdict);
    return flawless;
  }

 private:
  const App& app_;
  bool is_dual_;
  double share_rate_;
  Log log_;
  DemoPool pool_;
  double calibrated_rate_ = 0;
};

bool cannot_mine(const GroupSnapshot& group) {
  return std::ranges::all_of(group.gpus,
                             [](const GpuStatus& it) { return it.disabled || !it.obstacle.empty(); });
}

}  // namespace

ExitStatus demo(const App& app) {
  const Algorithm& algorithm = app.config().algorithm ? *app.config().algorithm : default_algorithm();
  const std::uint64_t shares = app.invocation.shares.value_or(default_shares);
  Config config = app.config();
  config.network.pools.clear();
  config.devices.pause_on_battery = 0;
  Loop loop;
  std::deque<DemoCoin> coins;  // In the order of the miner's groups.
  for (const Algorithm* half : {&algorithm.first(), algorithm.dual}) {
    if (!half) continue;
    const double share_rate = shares_per_second(shares, *half, algorithm.dual ? 0.5 : 1);
    config.network.pools.push_back(
        coins.emplace_back(app, loop, *half, half == algorithm.dual, share_rate).settings());
  }

  app.log.info("the demo pool asks for no shares until the hashrate is known");
  Miner miner(app, loop, config);
  miner.set_calibration_difficulty(no_shares / 2);
  Timer calibration(loop);
  calibration.every(Seconds{0.25}, [&] {
    const Snapshot now = miner.snapshot();
    for (std::size_t i = 0; i < now.groups.size(); ++i) coins[i].calibrate(now.groups[i]);
    // Its shares would never come.
    if (const GroupSnapshot& last = now.groups.back(); last.is_dual && cannot_mine(last))
      miner.finish(ExitStatus::no_device, "as the second coin is " + last.halt());
  });

  const ExitStatus status = run_with_controls(app, loop, miner, shares);
  const Snapshot end = miner.snapshot();
  bool flawless = true;
  for (std::size_t i = 0; i < end.groups.size(); ++i) flawless &= coins[i].report_verdict(end.groups[i]);
  return flawless || status != ExitStatus::done ? status : ExitStatus::failure;
}

}  // namespace sluice
