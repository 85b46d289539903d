#include "app/miner.h"

#include <algorithm>

#include "app/report.h"
#include "base/system.h"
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

Miner::Miner(const App& app, Loop& loop, const NetworkSettings& network, const Algorithm* expected)
    : app_(app),
      loop_(loop),
      mailbox_(loop),
      stop_watch_(app.shutdown.stop(), [this] { mailbox_.post([this] { finish(ExitStatus::done); }); }),
      report_timer_(loop),
      devices_(open_checked_devices(app, expected)),
      client_(loop, network, app.log,
              {.on_job = [this](JobPtr job) { take_job(std::move(job)); },
               .on_idle = [this] { take_job(nullptr); },
               .on_result = [this](const ShareResult& result) { take_result(result); }}),
      farm_(devices_, {.devices = app.config().devices, .expected = expected},
            {.on_share =
                 [this](const Share& share) { mailbox_.post([this, share] { client_.submit(share); }); },
             .on_gpu_lost = [this](GpuLoss loss) { mailbox_.post([this, loss] { take_loss(loss); }); }},
            app.log) {}

ExitStatus Miner::run(std::optional<std::uint64_t> wanted_shares) {
  wanted_shares_ = wanted_shares;
  if (is_android() && app_.config().wake_lock) wake_lock_.emplace(app_.log);
  const Seconds interval = app_.config().print_time;
  if (interval > Seconds{0}) {
    // The first report comes as soon as there is a rate to show.
    report_timer_.every(std::min(interval, Seconds{1}), [this, interval] {
      if (!total_rates(status()).front() && interval > rate_windows.front()) return;
      report();
      report_timer_.every(interval, [this] { report(); });
    });
  }
  loop_.run();
  return exit_status_.value_or(ExitStatus::done);
}

void Miner::take_job(JobPtr job) {
  if (exit_status_) return;
  if (job) {
    report_job(app_.log, *job);
  } else {
    app_.log.info("the GPUs idle until there is a job");
  }
  job_ = job;
  farm_.set_job(std::move(job));
}

void Miner::take_result(const ShareResult& result) {
  if (exit_status_) return;
  tally_.count(result);
  report_share(app_.log, result, tally_);
  if (tally_.total().accepted == wanted_shares_) finish(ExitStatus::done);
}

void Miner::take_loss(GpuLoss loss) {
  if (loss == GpuLoss::bad_settings) return finish(ExitStatus::bad_usage);
  const bool none_left = std::ranges::all_of(farm_.status(), &GpuStatus::retired);
  if (exit_status_ || (!none_left && !app_.config().exit_on_gpu_failure)) return;
  app_.log.error(
      "{}", none_left ? "no device is left to mine" : "a device has failed, and on-gpu-failure says exit");
  finish(ExitStatus::no_device);
}

void Miner::report() {
  report_rates(app_.log, status(), tally_, job_.get());
}

void Miner::finish(ExitStatus status) {
  if (exit_status_) return;
  exit_status_ = status;
  app_.shutdown.begin(status);
  farm_.set_job(nullptr);
  job_.reset();
  report();
  app_.log.info("stopping");
  loop_.stop();
}

}  // namespace sluice
