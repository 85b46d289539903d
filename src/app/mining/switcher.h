#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/layout.h"
#include "app/mining/pool_group.h"
#include "app/profit/live_measurement.h"
#include "app/profit/measurement_store.h"
#include "app/profit/price_feed.h"
#include "app/profit/switch_policy.h"
#include "backend/rig/rig.h"

namespace sluice {

// Decides which pool groups each GPU mines for. Without --switch, a GPU has only one choice. With prices, it
// also estimates the profit, and carries out the policy of switch_policy.h. It is for the loop's thread.
class Switcher {
 public:
  using Groups = std::vector<std::unique_ptr<PoolGroup>>;

  Switcher(Loop& loop, Rig& rig, Log log, std::function<void(Event)> tell);

  // The groups are in the layout's order, and must last until the next call. A GPU keeps its coin if it can.
  void configure(const Config& config, const Layout& layout, const Groups& groups);
  // Also tells each group which GPUs it has now.
  std::vector<Assignment> make_assignments(const Groups& groups) const;
  // For each tick. True if the assignments have changed.
  bool update(Seconds time);

  // Nothing without a price for what is being mined.
  std::optional<ProfitEstimate> estimate(const std::vector<GpuStatus>& gpus) const;

 private:
  // One thing that a GPU can mine.
  struct Route {
    PoolGroup* main = nullptr;
    PoolGroup* dual = nullptr;
    Workload workload;  // Its coin is null while that is not known.
    MeasurementKey key;
    bool suits_gpu = true;
    Seconds time_without_job{};
    Clock::time_point retry_time;  // After the GPU could not do its work.

    bool has_jobs() const { return main->job_slot()->current() && (!dual || dual->job_slot()->current()); }
  };

  struct Gpu {
    opencl::Device device;
    std::vector<Route> routes;
    SwitchState state;
    LiveMeasurement measurement;
    Seconds time_blocked{};
    bool is_paused = false;

    const Route& route() const { return routes[state.current]; }
  };

  void add_routes(Gpu& gpu, const Layout& layout, const Groups& groups) const;
  void follow_prices(const Config& config);
  void follow_pools(Route& route, const opencl::Device& device) const;
  void watch_routes(Gpu& gpu, const GpuStatus& status, Seconds time);
  void record(const Route& route, const Measurement& measured);
  CoinCandidate candidate_of(const Route& route) const;
  void decide(Gpu& gpu);
  void switch_to(Gpu& gpu, const SwitchDecision& decision);
  std::string describe(const Route& route) const;
  const Prices& prices() const { return feed_->prices(); }

  Loop& loop_;
  Rig& rig_;
  Log log_;
  std::function<void(Event)> tell_;
  ProfitSettings settings_;
  DeviceSettings device_settings_;
  std::unique_ptr<PriceFeed> feed_;
  Timer price_timer_;
  MeasurementStore store_;
  Measurements measurements_;
  std::set<MeasurementKey> measured_in_this_run_;
  std::map<std::size_t, Gpu> gpus_;
  bool has_changes_ = false;
};

}  // namespace sluice
