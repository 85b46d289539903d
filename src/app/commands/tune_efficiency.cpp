#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "app/commands.h"
#include "app/profit/price_feed.h"
#include "app/profit/workload.h"
#include "app/supervision/run_record.h"
#include "backend/hardware/gpu_control.h"
#include "backend/tuning/power_sweep.h"
#include "backend/tuning/store.h"
#include "base/text.h"

namespace sluice {
namespace {

constexpr Seconds default_sweep_time{60};
constexpr double windows_in_a_sweep = 20;
constexpr Seconds time_to_take_effect{5};
constexpr std::string_view sweep_columns = "  {:>7} {:>9} {:>25} {:>6} {:>12}";

// The sweep's points take the place of the user's power limit and core clock.
Invocation without_power_settings(Invocation invocation) {
  const auto clear = [](GpuSettings& it) {
    it.power_limit.reset();
    it.core_clock.reset();
  };
  clear(invocation.config.devices.gpu_flags);
  for (GpuEntry& entry : invocation.config.devices.entries) clear(entry.gpu);
  return invocation;
}

bool is_in_force(const GpuSettings& point, const SensorReading& reading) {
  constexpr double clock_tolerance = 1.03;  // A GPU rounds its clock to its own steps.
  return (!point.power_limit || !reading.power_limit ||
          std::abs(*reading.power_limit - point.power_limit->amount) < 2) &&
         (!point.core_clock || reading.core_mhz.value_or(0) <= clock_tolerance * *point.core_clock);
}

std::string limit_text(const GpuSettings& point) {
  return point.power_limit ? fmt::format("{} W", point.power_limit->amount) : "stock";
}

std::string clock_text(const GpuSettings& point) {
  return point.core_clock ? fmt::format("{} MHz", *point.core_clock) : "stock";
}

// One GPU and one algorithm. Each point runs as the device's saved one, so the miner's own code sets the GPU,
// and restores it when the benchmark ends.
class EfficiencySweep {
 public:
  EfficiencySweep(const App& app, opencl::Device device, const Algorithm& algorithm, const Prices& prices)
      : app_(app),
        device_(std::move(device)),
        algorithm_(algorithm),
        prices_(prices),
        log_(app.log.named(device_.label())) {
    const Workload workload{&algorithm, priced_coin(app.config().coin, &algorithm.first()),
                            priced_coin(nullptr, algorithm.dual)};
    if (workload.coin && workload.has_fresh_prices(prices)) {
      priced_ = workload;
    } else if (!app.config().profit.sources.empty()) {
      log_.warning("{} has no fresh price, or needs --coin to name one, so the most hashes per joule count",
                   algorithm.name);
    }
  }

  // The best point, or nothing if the GPU fails at stock.
  std::optional<GpuSettings> run(const PowerRanges& ranges) {
    print_result(fmt::format("{}: {}\n", device_.label(), algorithm_.name) +
                 fmt::format(sweep_columns, "Limit", "Clock", "Hashrate", "Watts", "Per joule") +
                 (priced_ ? "  Profit a day\n" : "\n"));
    const auto best = sweep_power(ranges, [this](const GpuSettings& it) { return measure(it); });
    benchmark_.reset();
    if (!best) return std::nullopt;
    print_result(fmt::format("{}: {}: best for {}: power limit {}, core clock {}\n", device_.label(),
                             algorithm_.name, priced_ ? "profit" : "hashes per joule",
                             limit_text(best->point), clock_text(best->point)));
    return best->point;
  }

 private:
  std::optional<PowerSample> measure(const GpuSettings& point) try {
    const BenchResult result = bench_at(point);
    if (!result.watts) throw std::runtime_error("the GPU's watts cannot be read");
    if (!stock_) stock_ = result;
    std::string hashrates = format_hashrate(result.total());
    // A pair's coins count alike, each as a part of its hashrate at stock.
    double work = result.total() / stock_->total();
    if (stock_->dual_total() > 0) {
      hashrates += " + " + format_hashrate(result.dual_total());
      work += result.dual_total() / stock_->dual_total();
    }
    std::string row =
        fmt::format(sweep_columns, limit_text(point), clock_text(point), hashrates,
                    fmt::format("{:.0f}", *result.watts), format_efficiency(result.total() / *result.watts));
    double score = work / *result.watts;
    if (priced_) {
      const Measurement measured{result.total(), result.dual_total(), result.watts};
      score = priced_->earnings(measured, prices_, app_.config().profit.power_cost).value().profit();
      row += fmt::format(" {:>13}", format_amount(score));
    }
    print_result(row + '\n');
    return PowerSample{point, *result.watts, result.gpus.front().reading.core_mhz, score};
  } catch (const std::runtime_error& error) {
    benchmark_.reset();  // Its DAG may be spoiled.
    print_result(fmt::format("  {:>7} {:>9}   skipped: {}\n", limit_text(point), clock_text(point),
                             printable(error.what())));
    return std::nullopt;
  }

  BenchResult bench_at(const GpuSettings& point) {
    if (!benchmark_) benchmark_ = app_.make_benchmark(only_problems(app_.log), Seconds{0});
    device_.power_points[std::string(algorithm_.name)] = point;
    const Seconds window = app_.invocation.seconds.value_or(default_sweep_time) / windows_in_a_sweep;
    const auto bench = [&](Seconds time) {
      return benchmark_->run_without_pause(
          {.algorithm = algorithm_, .devices = {device_}, .time = time, .height = app_.invocation.height},
          log_);
    };
    // The sensors lag behind a change, so the first run is not counted.
    BenchResult settled = bench(window / 2);
    for (const Clock::time_point start = Clock::now(); !is_in_force(point, settled.gpus.front().reading);) {
      if (since(start) > time_to_take_effect)
        throw std::runtime_error("the GPU has not taken these settings");
      settled = bench(window / 2);
    }
    // One check may be of a hash from before the change.
    BenchResult result = bench(window);
    while (result.checked < settled.checked + 2) result = bench(window);
    return result;
  }

  const App& app_;
  opencl::Device device_;
  const Algorithm& algorithm_;
  const Prices& prices_;
  std::optional<Workload> priced_;  // Unset if a coin has no price.
  Log log_;
  std::unique_ptr<Benchmark> benchmark_;
  std::optional<BenchResult> stock_;
};

// By GPU. Those that cannot be swept are logged, and left out.
std::map<std::size_t, PowerRanges> ranges_of(const std::vector<opencl::Device>& devices, const Log& log) {
  std::map<std::size_t, PowerRanges> ranges;
  for (const opencl::Device& device : devices) {
    try {
      if (const auto process = process_mining_on(device))
        throw ControlRefused(fmt::format("another sluice, process {}, mines on it", *process));
      const auto driver = device.identity.pci_address ? open_gpu(*device.identity.pci_address) : nullptr;
      if (!driver) throw ControlRefused("no driver for sensors and overclocking was found for this device");
      ranges[device.identity.index] = power_ranges(*driver);
    } catch (const ControlError& error) {
      log.error("{}: its power limit and core clock cannot be set: {}", device.label(), error.what());
    }
  }
  return ranges;
}

}  // namespace

ExitStatus tune_efficiency(const App& user_app) {
  const Invocation invocation = without_power_settings(user_app.invocation);
  const App app{invocation, user_app.log, user_app.shutdown};
  const std::vector<opencl::Device> devices = app.open_devices();
  restore_abandoned_gpus(app.log);  // Else what a dead run has left would count as stock.
  const std::map<std::size_t, PowerRanges> ranges = ranges_of(devices, app.log);
  if (ranges.empty()) return ExitStatus::failure;

  const Prices prices = fetch_prices(app, app.config().profit.sources);
  if (!prices.empty() && app.config().profit.power_cost == 0)
    app.log.warning(
        "power counts as free, so the highest hashrate wins. --power-cost sets the price of one kWh");
  const TuningStore store(app.log);
  ExitStatus status = ranges.size() == devices.size() ? ExitStatus::done : ExitStatus::failure;
  for (const Algorithm* algorithm : app.chosen_algorithms(devices)) {
    for (const opencl::Device& device : app.devices_for(*algorithm, devices)) {
      if (!ranges.contains(device.identity.index)) continue;
      const auto best =
          EfficiencySweep(app, device, *algorithm, prices).run(ranges.at(device.identity.index));
      if (!best) {
        status = ExitStatus::no_device;
        continue;
      }
      store.save_power_point(device, *algorithm, *best);
      app.log.info("{}: saved in {}", device.label(), store.path().string());
      const GpuSettings own = user_app.config().devices.for_gpu(device.identity, *algorithm);
      if (own.power_limit || own.core_clock)
        app.log.warning("{}: mining uses that only once you remove your own power_limit and core_clock",
                        device.label());
    }
  }
  return status;
}

}  // namespace sluice
