#include "app/reloader.h"

#include <fmt/format.h>
#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <system_error>
#include "app/report.h"
#include "base/errors.h"
#include "net/protocols/table.h"

namespace sluice {

Reloader::Reloader(const App& app, Loop& loop, Miner& miner, Api& api)
    : app_(app),
      miner_(miner),
      api_(api),
      config_(app.config()),
      loaded_(stamps()),
      seen_(loaded_),
      timer_(loop) {
  if (config_.watch && !loaded_.empty()) timer_.every(Seconds{0.5}, [this] { poll(); });
}

Reloader::Stamps Reloader::stamps() const {
  Stamps all;
  std::error_code missing;
  for (const auto& file : app_.invocation.files)
    all.emplace_back(std::filesystem::last_write_time(file, missing),
                     std::filesystem::file_size(file, missing));
  return all;
}

void Reloader::poll() {
  if (checking_.valid()) {
    if (checking_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    try {
      apply(checking_.get());
    } catch (const std::runtime_error& error) {
      app_.log.write_lines(Level::error, fmt::format("the old settings stay: {}", error.what()));
    }
  }
  // A file that is still changing may be half written.
  const Stamps before = std::exchange(seen_, stamps());
  if (seen_ != before || seen_ == loaded_ || miner_.is_changing_devices()) return;
  loaded_ = seen_;
  checking_ = std::async(std::launch::async,
                         [this, old = config_, now = miner_.snapshot()] { return check(old, now); });
}

Reloader::Checked Reloader::check(const Config& old, const Snapshot& now) const {
  Checked checked{.invocation = read_invocation(app_.invocation.arguments)};
  if (checked.invocation.files != app_.invocation.files) throw UsageError("the config file is gone");
  const App next{checked.invocation, app_.log, app_.shutdown};
  for (const PoolSettings& pool : next.config().network.pools) check_pool(pool);
  if (next.config().devices == old.devices) return checked;
  if (std::ranges::any_of(now.gpus, &CardStatus::hung))
    throw UsageError("a GPU hangs, so its settings change only with a restart");
  checked.devices = next.open_devices();
  const Algorithm* const named = likely_algorithm(next.config().network.pools.front());
  if (named || now.algorithm) next.devices_for(named ? *named : *now.algorithm, checked.devices);
  return checked;
}

void Reloader::apply(Checked checked) {
  const Config& config = checked.invocation.config;
  api_.reconfigure(config.http);
  report_settings(app_.log, checked.invocation);
  app_.log.info("the settings were reloaded{}",
                config.log == app_.config().log ? "" : "; those of the log need a restart");
  miner_.reconfigure(config, std::move(checked.devices));
  config_ = config;
  if (!config.watch) timer_.cancel();
}

}  // namespace sluice
