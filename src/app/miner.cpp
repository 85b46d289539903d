#include "app/miner.h"

#include <algorithm>
#include <utility>
#include "app/report.h"
#include "base/version.h"

namespace sluice {
namespace {

std::vector<opencl::Device> open_checked_devices(const App& app, const Algorithm* expected) {
  app.log.info("sluice {}", version());
  std::vector<opencl::Device> devices = app.open_devices();
  if (expected) app.devices_for(*expected, devices);
  return devices;
}

}  // namespace

Miner::Miner(const App& app, Loop& loop, Config config, const Algorithm* expected)
    : app_(app),
      config_(std::move(config)),
      loop_(loop),
      mailbox_(loop),
      stop_watch_(app.shutdown.stop(), [this] { mailbox_.post([this] { finish(ExitStatus::done); }); }),
      report_timer_(loop),
      rate_timer_(loop),
      algorithm_(expected),
      devices_(open_checked_devices(app, expected)),
      client_(loop, config_.network, app.log,
              {.on_job = [this](JobPtr job) { take_job(std::move(job)); },
               .on_idle = [this] { take_job(nullptr); },
               .on_result = [this](const ShareResult& result) { take_result(result); }}) {
  start_farm();
}

ExitStatus Miner::run(std::optional<std::uint64_t> wanted_shares) {
  wanted_shares_ = wanted_shares;
  schedule_reports();
  rate_timer_.every(Seconds{2}, [this] {
    if (const auto rate = snapshot().total_rates().front(); rate && rate_reports_.allows())
      client_.report_rate(*rate);
  });
  loop_.run();
  return exit_status_.value_or(ExitStatus::done);
}

Snapshot Miner::snapshot() const {
  Snapshot now{.uptime = since(start_),
               .paused = paused_,
               .algorithm = algorithm_,
               .job = job_,
               .devices = devices_,
               .tally = tally_,
               .connection = client_.status()};
  if (farm_) now.gpus = farm_->status();
  while (now.gpus.size() < devices_.size())
    now.gpus.push_back({.index = devices_[now.gpus.size()].identity.index});
  return now;
}

void Miner::set_paused(bool paused) {
  if (std::exchange(paused_, paused) != paused) app_.log.info("{} on request", paused ? "paused" : "resumed");
  if (farm_) farm_->set_job(paused_ ? nullptr : job_);
}

void Miner::finish(ExitStatus status) {
  if (exit_status_) return;
  exit_status_ = status;
  app_.shutdown.begin(status);
  job_.reset();
  if (farm_) farm_->set_job(nullptr);
  report_rates(app_.log, snapshot());
  app_.log.info("stopping");
  loop_.stop();
}

void Miner::reconfigure(const Config& config, std::vector<opencl::Device> devices) {
  const Config old = std::exchange(config_, config);
  if (config.print_time != old.print_time) schedule_reports();
  if (config.network != old.network) {
    client_.reconfigure(config.network);
    take_job(nullptr);
  }
  if (config.devices == old.devices) return;
  devices_ = std::move(devices);
  // The old workers must let go of their memory first, and that waits for drivers.
  ending_farm_ = std::async(std::launch::async, [this, farm = std::move(farm_)]() mutable {
    farm.reset();
    mailbox_.post([this] { start_farm(); });
  });
}

void Miner::start_farm() {
  if (exit_status_) return;
  FarmEvents events{
      .on_share = [this](const Share& share) { mailbox_.post([this, share] { client_.submit(share); }); },
      .on_gpu_lost = [this](CardLoss loss) { mailbox_.post([this, loss] { take_loss(loss); }); }};
  farm_ = std::make_unique<Farm>(devices_, FarmSettings{.devices = config_.devices, .expected = algorithm_},
                                 std::move(events), app_.log);
  set_paused(paused_);
}

void Miner::schedule_reports() {
  const Seconds interval = config_.print_time;
  if (interval == Seconds{0}) return report_timer_.cancel();
  // The first report comes as soon as there is a rate to show.
  report_timer_.every(std::min(interval, Seconds{1}), [this, interval] {
    if (!snapshot().total_rates().front() && interval > rate_windows.front() && since(start_) < interval)
      return;
    report_rates(app_.log, snapshot());
    report_timer_.every(interval, [this] { report_rates(app_.log, snapshot()); });
  });
}

void Miner::take_job(JobPtr job) {
  if (exit_status_) return;
  if (job) {
    report_job(app_.log, *job);
    algorithm_ = job->algorithm;
  } else {
    app_.log.info("the GPUs idle until there is a job");
  }
  job_ = std::move(job);
  set_paused(paused_);
}

void Miner::take_result(const ShareResult& result) {
  if (exit_status_) return;
  tally_.count(result);
  report_share(app_.log, result, tally_);
  if (tally_.total.accepted == wanted_shares_) finish(ExitStatus::done);
}

void Miner::take_loss(CardLoss loss) {
  if (loss == CardLoss::bad_settings) return finish(ExitStatus::bad_usage);
  const bool none_left = std::ranges::all_of(snapshot().gpus, &CardStatus::retired);
  if (exit_status_ || (!none_left && !config_.exit_on_gpu_failure)) return;
  app_.log.error(
      "{}", none_left ? "no device is left to mine" : "a device has failed, and on-gpu-failure says exit");
  finish(ExitStatus::no_device);
}

}  // namespace sluice
