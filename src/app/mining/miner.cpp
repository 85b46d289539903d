#include "app/mining/miner.h"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <utility>

#include "app/reports/report.h"
#include "base/text.h"
#include "base/version.h"
#include "platform/machine.h"

namespace sluice {
namespace {

constexpr Seconds tick_time{0.25};
constexpr Seconds longest_tick{3};  // After a longer one, the process was stopped.

Layout first_layout(const Config& config, const Log& log) {
  log.info("sluice {}", full_version());
  return lay_out(config, take_inventory(config.devices, log), log);
}

std::vector<std::size_t> indexes_of(const std::vector<opencl::Device>& devices) {
  std::vector<std::size_t> indexes;
  indexes.reserve(devices.size());
  for (const opencl::Device& device : devices) indexes.push_back(device.identity.index);
  return indexes;
}

// How well a running group can go on as the wanted one. Its live connection counts for most.
int likeness(const PoolGroup& group, const GroupLayout& wanted) {
  if (group.is_dual() != wanted.network.is_dual()) return -1;
  int score = group.gpus() == indexes_of(wanted.devices) ? 1 : 0;
  for (const PoolSettings& pool : wanted.network.pools) {
    if (std::ranges::count(group.network().pools, pool) > 0) score += 2;
  }
  return group.network().pools.front() == wanted.network.pools.front() ? score + 100 : score;
}

// The only main group has no name, so that its lines in the log are the same with and without a second coin.
std::string name_of_group(const Layout& layout, std::size_t index) {
  const auto is_main = [](const GroupLayout& it) { return !it.network.is_dual(); };
  const auto main_groups = static_cast<std::size_t>(std::ranges::count_if(layout.groups, is_main));
  if (index < main_groups) return main_groups > 1 ? fmt::format("group {}", index + 1) : "";
  return index == main_groups ? "dual" : fmt::format("dual-{}", index - main_groups + 1);
}

std::string_view kind_of(const PoolChange& change) {
  if (change.kind == PoolChange::Kind::down) return "pool-down";
  return change.kind == PoolChange::Kind::up ? "pool-up" : "backup";
}

}  // namespace

Miner::Miner(const App& app, Loop& loop, const Config& config)
    : app_(app),
      config_(config),
      layout_(first_layout(config, app.log)),
      record_(app.log),
      loop_(loop),
      mailbox_(loop),
      stop_watch_(app.shutdown.stop(),
                  [this] { mailbox_.post([this] { finish(ExitStatus::done, "by a signal"); }); }),
      tick_timer_(loop),
      report_timer_(loop),
      hook_(loop, app.log),
      auto_tuner_(app.invocation.command == Command::mine, app.log),
      rig_(config.devices, {.awaits_other_work = app.invocation.command != Command::demo}, app.log),
      watchdog_(rig_, app.log, [this](Event event) { tell(std::move(event)); }),
      switcher_(loop, rig_, app.log, [this](Event event) { tell(std::move(event)); }) {
  arrange();
  for (const std::string& crash : record_.crashes()) tell({"crash", crash});
}

ExitStatus Miner::run(std::optional<std::uint64_t> wanted_shares) {
  wanted_shares_ = wanted_shares;
  schedule_reports();
  loop_.on_return([this](Seconds time) { on_suspension_end(time); });
  start_ = last_tick_ = Clock::now();
  tick_timer_.every(tick_time, [this] { tick(); });
  try {
    loop_.run();
  } catch (const std::exception& error) {
    finish(ExitStatus::failure, fmt::format("by an error: {}", error.what()));
    throw;
  }
  return exit_status_.value_or(ExitStatus::done);
}

void Miner::finish(ExitStatus status, const std::string& reason) {
  if (exit_status_) return;
  exit_status_ = status;
  app_.shutdown.begin(status);
  record_.withdraw();
  update_stats(since(last_tick_));
  for (const auto& group : groups_) group->close();
  const Snapshot now = snapshot();
  report_hashrates(app_.log, now);
  for (const std::string& line : summary_lines(now)) app_.log.info("{}", line);
  app_.log.info("stopping {}", reason);
  tell({"stopped", "stopping " + reason});
  rig_.stop();
  last_run_.close(snapshot());
  hook_.close([this] { loop_.stop(); });
}

Snapshot Miner::snapshot() const {
  Snapshot now{.uptime = since(start_),
               .paused = rig_.pauses().holds_for_all(PauseReason::request),
               .missing = layout_.missing,
               .lost_sensors = alerts_.lost_sensors(),
               .journal = journal_};
  const std::vector<GpuStatus> gpus = rig_.status();
  for (const auto& group : groups_) {
    if (!group->gpus().empty()) now.groups.push_back(group->snapshot(gpus));
  }
  now.profit = switcher_.estimate(gpus);
  return now;
}

void Miner::set_paused(bool paused, std::optional<std::size_t> gpu) {
  rig_.pause(gpu, PauseReason::request, paused ? "on request" : "");
  poll_gpus();
}

void Miner::prefer_pool(const std::string& address) {
  for (const auto& group : groups_) {
    const std::vector<PoolSettings>& pools = group->network().pools;
    const auto pool =
        std::ranges::find(pools, address, [](const PoolSettings& it) { return it.address.text(); });
    if (pool != pools.end()) group->prefer(static_cast<std::size_t>(pool - pools.begin()));
  }
}

void Miner::reconfigure(const Config& config, Layout layout) {
  if (exit_status_) return;
  const Seconds print_time = std::exchange(config_, config).print_time;
  if (config.print_time != print_time) schedule_reports();
  layout_ = std::move(layout);
  arrange();
}

// The running group that is most like the wanted one, or null.
std::unique_ptr<PoolGroup> Miner::take_group_for(const GroupLayout& wanted, bool must_match) {
  const auto best =
      std::ranges::max_element(groups_, {}, [&](const auto& it) { return likeness(*it, wanted); });
  if (best == groups_.end() || likeness(**best, wanted) < 0) return nullptr;
  if (must_match && (*best)->network().pools.front() != wanted.network.pools.front()) return nullptr;
  std::unique_ptr<PoolGroup> group = std::move(*best);
  groups_.erase(best);
  return group;
}

void Miner::arrange() {
  std::vector<std::unique_ptr<PoolGroup>> groups(layout_.groups.size());
  for (const bool must_match : {true, false}) {
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (!groups[i]) groups[i] = take_group_for(layout_.groups[i], must_match);
    }
  }
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const GroupLayout& wanted = layout_.groups[i];
    if (!groups[i]) {
      groups[i] = std::make_unique<PoolGroup>(
          loop_, mailbox_, wanted.network, app_.log,
          GroupEvents{.on_find =
                          [this](const PoolGroup& group, const Share& it) {
                            watchdog_.count_find(group, it.gpu);
                            auto_tuner_.count_find(it.gpu);
                          },
                      .on_share_status = [this](const PoolGroup& group, const Share& it,
                                                ShareStatus status) { take_share_status(group, it, status); },
                      .on_change =
                          [this](const PoolGroup& group, const PoolChange& it) {
                            tell({kind_of(it), it.text, group.gpus(), it.pool});
                          }});
    }
    PoolGroup& group = *groups[i];
    group.set_name(name_of_group(layout_, i));
    group.set_gpus(indexes_of(wanted.devices));
    group.reconfigure(wanted.network);
    if (groups.size() > 1) report_group(group.log(), group.gpus(), wanted.network);
  }
  groups_ = std::move(groups);
  switcher_.configure(config_, layout_, groups_);
  std::vector<opencl::Device> devices = layout_.inventory.selected;
  std::erase_if(devices, [&](const opencl::Device& device) {
    return std::ranges::none_of(layout_.groups, [&](const GroupLayout& it) { return it.has(device); });
  });
  record_.set_gpus(devices);
  watchdog_.configure(config_.watchdog_time);
  if (config_.on_event) hook_.check(*config_.on_event);
  apply_hours();
  assign_gpus();
}

void Miner::assign_gpus() {
  auto_tuner_.assign(rig_, switcher_.make_assignments(groups_), config_.devices);
}

void Miner::schedule_reports() {
  const Seconds interval = config_.print_time;
  if (interval == Seconds{0}) return report_timer_.cancel();
  // The first report comes as soon as there is a rate to show.
  report_timer_.every(std::min(interval, Seconds{1}), [this, interval] {
    const Snapshot now = snapshot();
    const bool has_rate = now.groups.front().total_hashrates().front().has_value();
    if (!has_rate && interval > hashrate_windows.front() && now.uptime < interval) return;
    report_hashrates(app_.log, now);
    report_timer_.every(interval, [this] { report_hashrates(app_.log, snapshot()); });
  });
}

void Miner::tick() {
  if (exit_status_) return;
  const Seconds time = since(std::exchange(last_tick_, Clock::now()));
  if (time < longest_tick) {
    update_stats(time);
    auto_tuner_.update(rig_, time);
  } else {
    for (const auto& group : groups_) group->count_suspension(time);
  }
  apply_hours();
  if (switcher_.update(std::min(time, longest_tick))) assign_gpus();
  poll_gpus();
  if (last_run_.is_due()) last_run_.save(snapshot());
  if (config_.time_limit && since(start_) >= *config_.time_limit)
    finish(ExitStatus::done, "at the time limit of " + format_duration(*config_.time_limit));
}

void Miner::on_suspension_end(Seconds time) {
  const std::string text =
      fmt::format("for {}, the miner was stopped, or the machine slept", format_duration(time));
  app_.log.warning("{}", text);
  journal_.add({.kind = "suspended", .text = text, .uptime = since(start_)});
  // The pools have given up on it by now, and are not to blame for that.
  if (time < config_.network.timeout) return;
  for (const auto& group : groups_) group->reconnect();
}

void Miner::update_stats(Seconds time) {
  const std::vector<GpuStatus> gpus = rig_.status();
  for (const GpuStatus& gpu : gpus) journal_.joules += gpu.reading.watts.value_or(0) * time.count();
  const auto is_to_hash = [](const GpuStatus& it) {
    return it.halt().empty() || (it.dual && it.dual->halt().empty());
  };
  keep_awake(config_.wake_lock && std::ranges::any_of(gpus, is_to_hash));
  for (const auto& group : groups_) {
    if (group->gpus().empty()) continue;
    const GroupSnapshot now = group->snapshot(gpus);
    std::map<std::size_t, double> hashes;
    for (const GpuStatus& gpu : now.gpus) {
      const double counted = std::exchange(hashes_counted_[{gpu.index, now.is_dual}], gpu.hashes);
      hashes[gpu.index] = std::max(gpu.hashes - counted, 0.0);
    }
    group->count_time(time, now, hashes);
    watchdog_.count_time(time, *group, now, hashes);
  }
}

void Miner::apply_hours() {
  const std::tm now = local_time(std::time(nullptr));
  const bool is_outside =
      config_.hours && !config_.hours->contains(std::chrono::minutes(60 * now.tm_hour + now.tm_min));
  rig_.pause(std::nullopt, PauseReason::hours,
             is_outside ? "outside the hours " + config_.hours->text() : "");
}

void Miner::poll_gpus() {
  if (exit_status_) return;
  for (GpuEvent& event : rig_.poll())
    tell({event.kind, std::move(event.text),
          event.gpu ? std::vector{*event.gpu} : std::vector<std::size_t>{}});
  const std::vector<GpuStatus> gpus = rig_.status();
  for (Event& event : alerts_.poll(gpus)) tell(std::move(event));
  const bool none_left = std::ranges::all_of(gpus, &GpuStatus::disabled);
  if (!none_left && !(config_.exit_on_gpu_failure && std::ranges::any_of(gpus, &GpuStatus::disabled))) return;
  const std::string reason =
      none_left ? "no device is left to mine" : "a device has failed, and on-gpu-failure says exit";
  app_.log.error("{}", reason);
  finish(ExitStatus::no_device, "as " + reason);
}

void Miner::take_share_status(const PoolGroup& group, const Share& share, ShareStatus status) {
  journal_.by_pool[share.job->pool].count(status);
  if (status != ShareStatus::accepted) return;
  watchdog_.count_accepted(group);
  ++(group.is_dual() ? dual_accepted_ : accepted_);
  const bool has_pair = groups_.back()->is_dual() && !config_.profit.switches;
  const std::uint64_t least = has_pair ? std::min(accepted_, dual_accepted_) : accepted_;
  if (wanted_shares_ && least >= *wanted_shares_)
    finish(ExitStatus::done, "as it has the shares that were asked for");
}

void Miner::tell(Event event) {
  event.text = printable(event.text);
  event.uptime = since(start_);
  if (config_.on_event) hook_.tell(*config_.on_event, variables_of(event, snapshot(), rig_name(config_)));
  last_run_.mark_due();
  journal_.add(std::move(event));
}

}  // namespace sluice
