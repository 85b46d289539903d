#include "app/control/reloader.h"

#include <fmt/format.h>
#include <chrono>
#include <set>
#include <stdexcept>
#include <utility>
#include "app/reports/report.h"
#include "base/errors.h"
#include "base/text.h"
#include "config/file.h"

namespace sluice {
namespace {

// Only their names, since a value may be a secret.
void add_changes(const Json& one, const Json& other, const std::string& path,
                 std::set<std::string>& changed) {
  if (one.text() == other.text()) return;
  if (one.is_object() && other.is_object()) {
    for (const Json* side : {&one, &other}) {
      for (const Json::Member& it : side->members())
        add_changes(one[it.key], other[it.key], path.empty() ? it.key : path + '.' + it.key, changed);
    }
  } else if (one.is_array() && other.is_array() && one.items().size() == other.items().size()) {
    for (std::size_t i = 0; i < one.items().size(); ++i)
      add_changes(one[i], other[i], fmt::format("{}[{}]", path, i), changed);
  } else {
    changed.insert(path);
  }
}

std::vector<std::string> changed_keys(const Config& old, const Config& fresh) {
  std::set<std::string> changed;
  add_changes(Json::parse(config::to_json(old)), Json::parse(config::to_json(fresh)), "", changed);
  return {changed.begin(), changed.end()};
}

}  // namespace

Reloader::Reloader(const App& app, Loop& loop, Miner& miner, Api& api)
    : app_(app), miner_(miner), api_(api), loaded_(app.invocation.file_stamps), seen_(loaded_), timer_(loop) {
  if (app.config().watch && !loaded_.empty()) timer_.every(Seconds{0.5}, [this] { poll(); });
}

Reloader::Stamps Reloader::stamps() const {
  Stamps all;
  all.reserve(app_.invocation.files.size());
  for (const auto& file : app_.invocation.files) all.push_back(stamp_of(file));
  return all;
}

void Reloader::poll() {
  if (checking_.valid()) {
    if (checking_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    try {
      apply(checking_.get());
    } catch (const std::runtime_error& error) {
      app_.log.write_lines(Level::error, fmt::format("the old settings stay: {}", error.what()));
      // The error may quote a wallet or a password from the file, and events leave the machine.
      miner_.tell({"reload-refused",
                   "the changed config file was refused, and the old settings stay. The log says why"});
    }
  }
  // A file that is still changing may be half written.
  const Stamps before = std::exchange(seen_, stamps());
  if (seen_ != before || seen_ == loaded_) return;
  loaded_ = seen_;
  checking_ =
      std::async(std::launch::async, [this, old = miner_.config().devices, inventory = miner_.inventory()] {
        return check(old, inventory);
      });
}

Reloader::Checked Reloader::check(const DeviceSettings& old, Inventory inventory) const {
  Invocation invocation = read_invocation(app_.invocation.arguments);
  if (invocation.files != app_.invocation.files) throw UsageError("the config file is gone");
  const Config& config = invocation.config;
  if (config.devices != old) inventory = take_inventory(config.devices, app_.log);
  Layout layout = lay_out(config, std::move(inventory), app_.log);
  return {std::move(invocation), std::move(layout)};
}

void Reloader::apply(Checked checked) {
  const Config& config = checked.invocation.config;
  report_settings(app_.log, checked.invocation);
  const std::vector<std::string> changed = changed_keys(miner_.config(), config);
  const bool needs_restart =
      config.log != app_.config().log || config.devices.cache != app_.config().devices.cache;
  app_.log.info("the settings were reloaded: {} changed{}", changed.empty() ? "nothing" : join(changed),
                needs_restart ? "; those of the log and the cache need a restart" : "");
  if (const std::vector<std::string>& keys = checked.invocation.overridden; !keys.empty())
    app_.log.info("flags override the file's {}", join(keys));
  api_.reconfigure(config.http);
  miner_.reconfigure(config, std::move(checked.layout));
  if (!config.watch) timer_.cancel();
}

}  // namespace sluice
