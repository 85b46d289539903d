#include "app/mining/switcher.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace sluice {
namespace {

constexpr Seconds time_to_find_a_pool{3};     // A group gets this long to connect, or to fail over.
constexpr Seconds time_to_leave_obstacle{6};  // Before that, the group tries its backup pools.
constexpr Seconds time_to_avoid_obstacle{1800};
constexpr const char* profit_pause_text = "it would earn less than min-profit";

}  // namespace

Switcher::Switcher(Loop& loop, Rig& rig, Log log, std::function<void(Event)> tell)
    : loop_(loop),
      rig_(rig),
      log_(std::move(log)),
      tell_(std::move(tell)),
      price_timer_(loop),
      store_(log_) {}

void Switcher::configure(const Config& config, const Layout& layout, const Groups& groups) {
  follow_prices(config);
  settings_ = config.profit;
  device_settings_ = config.devices;
  const std::map<std::size_t, Gpu> before = std::exchange(gpus_, {});
  rig_.pause(std::nullopt, PauseReason::profit, "");
  for (const opencl::Device& device : layout.inventory.selected) {
    Gpu gpu{.device = device, .measurement = LiveMeasurement(settings_.switch_interval)};
    add_routes(gpu, layout, groups);
    if (gpu.routes.empty()) continue;
    if (const auto old = before.find(device.identity.index); old != before.end()) {
      const auto same = std::ranges::find(gpu.routes, old->second.route().workload, &Route::workload);
      if (same != gpu.routes.end()) {
        gpu.state = old->second.state;
        gpu.state.current = static_cast<std::size_t>(same - gpu.routes.begin());
        gpu.is_paused = old->second.is_paused;
      }
    }
    if (gpu.is_paused) rig_.pause(device.identity.index, PauseReason::profit, profit_pause_text);
    gpus_.emplace(device.identity.index, std::move(gpu));
  }
}

// With --switch, a coin alone and its pair are two routes.
void Switcher::add_routes(Gpu& gpu, const Layout& layout, const Groups& groups) const {
  std::vector<PoolGroup*> mains;
  PoolGroup* dual = nullptr;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (!layout.groups[i].has(gpu.device)) continue;
    if (groups[i]->is_dual()) {
      dual = groups[i].get();
    } else {
      mains.push_back(groups[i].get());
    }
  }
  for (PoolGroup* const main : mains) {
    if (settings_.switches) gpu.routes.push_back({main});
    if (!settings_.switches ||
        (dual && find_pair(main->job_slot()->algorithm(), dual->job_slot()->algorithm())))
      gpu.routes.push_back({main, dual});
  }
  for (Route& route : gpu.routes) follow_pools(route, gpu.device);
  // The GPU starts on the first.
  std::ranges::stable_partition(gpu.routes, &Route::suits_gpu);
}

void Switcher::follow_prices(const Config& config) {
  const ProfitSettings& wanted = config.profit;
  if (!feed_ || wanted.sources != settings_.sources) {
    // New prices give each pair a new balance.
    feed_ = std::make_unique<PriceFeed>(loop_, wanted.sources, config.network.timeout, log_, [this] {
      has_changes_ |= std::ranges::any_of(gpus_, [](const auto& it) { return it.second.route().dual; });
    });
    if (!wanted.sources.empty()) measurements_.merge(store_.load());
  }
  if (wanted.sources.empty()) return price_timer_.cancel();
  feed_->read();
  price_timer_.every(wanted.switch_interval, [this] { feed_->read(); });
}

// A backup pool may be of another coin, and a pool's jobs may name another algorithm.
void Switcher::follow_pools(Route& route, const opencl::Device& device) const {
  const auto coin_of = [](const PoolGroup& it) { return priced_coin(it.coin(), it.job_slot()->algorithm()); };
  Workload now{route.main->job_slot()->algorithm(), coin_of(*route.main)};
  if (const Algorithm* pair =
          route.dual ? find_pair(now.algorithm, route.dual->job_slot()->algorithm()) : nullptr)
    now = {pair, now.coin, coin_of(*route.dual)};
  if (std::exchange(route.workload, now) == now || !now.coin) return;
  route.key = measurement_key(device, now, device_settings_);
  route.suits_gpu = now.suits(device, device_settings_);
}

std::vector<Assignment> Switcher::make_assignments(const Groups& groups) const {
  for (const auto& group : groups) {
    std::vector<std::size_t> indexes;
    bool has_partner = false;
    for (const auto& [index, gpu] : gpus_) {
      if (gpu.route().main != group.get() && gpu.route().dual != group.get()) continue;
      indexes.push_back(index);
      has_partner |= gpu.route().dual != nullptr;
    }
    group->set_gpus(std::move(indexes));
    group->set_has_partner(has_partner);
  }
  std::vector<Assignment> assignments;
  assignments.reserve(gpus_.size());
  for (const auto& [index, gpu] : gpus_) {
    const Route& route = gpu.route();
    assignments.push_back({.device = gpu.device,
                           .slot = route.main->job_slot(),
                           .dual_slot = route.dual ? route.dual->job_slot() : nullptr,
                           .dual_worth = route.workload.dual_worth(prices())});
  }
  return assignments;
}

bool Switcher::update(Seconds time) {
  if (settings_.sources.empty() && std::ranges::none_of(gpus_, [](auto& it) { return it.second.is_paused; }))
    return false;
  for (const GpuStatus& status : rig_.status()) {
    if (status.disabled) continue;
    Gpu& gpu = gpus_.at(status.index);
    watch_routes(gpu, status, time);
    decide(gpu);
  }
  return std::exchange(has_changes_, false);
}

void Switcher::watch_routes(Gpu& gpu, const GpuStatus& status, Seconds time) {
  const Workload before = gpu.route().workload;
  for (Route& route : gpu.routes) {
    follow_pools(route, gpu.device);
    route.time_without_job = route.has_jobs() ? Seconds{0} : route.time_without_job + time;
  }
  Route& route = gpu.routes[gpu.state.current];
  if (route.workload != before) {
    gpu.measurement = LiveMeasurement(settings_.switch_interval);
    has_changes_ |= route.dual != nullptr;
  }
  gpu.state.time_on_current += time;
  gpu.time_blocked = status.obstacle.empty() ? Seconds{0} : gpu.time_blocked + time;
  if (gpu.time_blocked >= time_to_leave_obstacle) route.retry_time = after(time_to_avoid_obstacle);
  if (const auto measured = gpu.measurement.count_time(time, status, route.has_jobs()))
    record(route, *measured);
}

// The best window of a run counts, so that a passing slowdown does not rule a coin out for good.
void Switcher::record(const Route& route, const Measurement& measured) {
  if (!route.workload.coin) return;
  const auto revenue = [&](const Measurement& it) {
    return route.workload.earnings(it, prices(), 0).value_or(Earnings{}).revenue;
  };
  const bool is_first = measured_in_this_run_.insert(route.key).second;
  if (!is_first && revenue(measured) <= revenue(measurements_.at(route.key))) return;
  measurements_[route.key] = measured;
  loop_.run_in_background(
      [store = store_, fresh = Measurements{{route.key, measured}}] { store.save(fresh); }, [] {});
}

CoinCandidate Switcher::candidate_of(const Route& route) const {
  using enum CoinCandidate::State;
  const Workload& workload = route.workload;
  const bool is_out =
      !route.suits_gpu || Clock::now() < route.retry_time || route.time_without_job >= time_to_find_a_pool;
  CoinCandidate candidate{.state = is_out             ? unavailable
                                   : route.has_jobs() ? ready
                                                      : connecting,
                          .has_price = workload.has_fresh_prices(prices())};
  if (candidate.has_price && measurements_.contains(route.key)) {
    candidate.earnings = workload.earnings(measurements_.at(route.key), prices(), settings_.power_cost);
    candidate.dag_bytes = workload.dag_bytes();
  }
  return candidate;
}

void Switcher::decide(Gpu& gpu) {
  using enum SwitchDecision::Reason;
  std::vector<CoinCandidate> candidates;
  candidates.reserve(gpu.routes.size());
  for (const Route& route : gpu.routes) candidates.push_back(candidate_of(route));
  const SwitchDecision decision = decide_switch(candidates, gpu.state, settings_);
  if (decision.choice != gpu.state.current) switch_to(gpu, decision);
  if (decision.reason != wait && decision.reason != failover)
    gpu.state.is_provisional = decision.reason == measure;

  if (std::exchange(gpu.is_paused, decision.pauses) == decision.pauses) return;
  if (decision.pauses) {
    log_.info("{}: {} is below the min-profit of {}", gpu.device.label(), describe(gpu.route()),
              settings_.min_profit.value_or(0));
  }
  rig_.pause(gpu.device.identity.index, PauseReason::profit, decision.pauses ? profit_pause_text : "");
}

void Switcher::switch_to(Gpu& gpu, const SwitchDecision& decision) {
  using enum SwitchDecision::Reason;
  const Route &from = gpu.route(), &to = gpu.routes[decision.choice];
  const std::string reason = decision.reason == measure    ? "to measure it"
                             : decision.reason == failover ? "since the old one has no work that it can do"
                                                           : "by prices from " + describe_prices(prices());
  const std::string text = fmt::format("{}: switching from {} to {}, {}", gpu.device.label(), describe(from),
                                       describe(to), reason);
  log_.info("{}", text);
  tell_({"coin-switch", text, {gpu.device.identity.index}});
  gpu.state.current = decision.choice;
  gpu.state.time_on_current = gpu.time_blocked = {};
  gpu.measurement = LiveMeasurement(settings_.switch_interval);
  has_changes_ = true;
}

// "XEL (53.50 kH/s, 413 W, revenue 1.70, profit 0.51 a day)"
std::string Switcher::describe(const Route& route) const {
  std::string name = route.workload.coin ? route.workload.name() : "an unknown coin";
  const std::optional<Earnings> earnings = candidate_of(route).earnings;
  if (!earnings) return name;
  const Measurement& measured = measurements_.at(route.key);
  return fmt::format("{} ({}, {}, revenue {}, profit {} a day)", name,
                     route.workload.format_hashrates(measured),
                     measured.watts ? fmt::format("{:.0f} W", *measured.watts) : "watts unknown",
                     format_amount(earnings->revenue), format_amount(earnings->profit()));
}

std::optional<ProfitEstimate> Switcher::estimate(const std::vector<GpuStatus>& gpus) const {
  const auto hashrate_of = [](const GpuStatus& it) {
    return it.halt().empty() ? it.current_rate().value_or(0) : 0;
  };
  ProfitEstimate estimate;
  Prices used;
  for (const GpuStatus& gpu : gpus) {
    if (!gpus_.contains(gpu.index)) continue;
    const Workload& workload = gpus_.at(gpu.index).route().workload;
    const Measurement now{hashrate_of(gpu), gpu.dual ? hashrate_of(*gpu.dual) : 0, gpu.reading.watts};
    const std::optional<Earnings> earnings = workload.earnings(now, prices(), settings_.power_cost);
    if (!earnings) continue;
    estimate.by_gpu[gpu.index] = *earnings;
    for (const Coin* coin : {workload.coin, workload.dual_coin}) {
      if (coin) estimate.price_age = std::max(estimate.price_age, (used[coin] = prices().at(coin)).age());
    }
  }
  estimate.prices = describe_prices(used);
  return used.empty() ? std::nullopt : std::optional(estimate);
}

}  // namespace sluice
