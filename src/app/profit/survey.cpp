#include "app/profit/survey.h"

#include <algorithm>
#include <deque>
#include <set>
#include <stdexcept>
#include <utility>

#include "app/profit/measurement_store.h"
#include "app/supervision/run_record.h"
#include "platform/terminal.h"

namespace sluice {
namespace {

constexpr Seconds default_survey_window{2};
constexpr std::size_t light_caches_ahead = 3;  // One can take as long as two measurements.

// Each pair comes right after its main coin, whose DAG is then still in VRAM.
std::vector<Workload> workloads_for(const Prices& prices, const std::vector<const Algorithm*>& named) {
  std::vector<Workload> all;
  for (const Coin& coin : coins()) {
    if (prices.empty() && named.empty() && coin.needs_asic) continue;
    all.push_back({&coin.algorithm(), &coin});
    for (const CoinPair& pair : coin_pairs()) {
      if (pair.main == &coin) all.push_back({pair.algorithm, pair.main, pair.dual});
    }
  }
  std::erase_if(all, [&](const Workload& it) {
    return named.empty() ? !prices.empty() && !it.has_prices(prices)
                         : std::ranges::count(named, it.algorithm) == 0;
  });
  return all;
}

// On a terminal it is one line that is drawn again, and elsewhere a line of the log for each step.
class ProgressBar {
 public:
  ProgressBar(const App& app, std::size_t steps)
      : log_(app.log), steps_(steps), is_drawn_(is_terminal(stderr) && !app.config().log.verbose) {}
  ~ProgressBar() { draw(""); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void begin_step(const std::string& name) {
    constexpr std::size_t width = 20;
    const std::string line =
        fmt::format("[{:-<{}}] {} of {}: measuring {}", std::string(width * done_ / steps_, '#'), width,
                    done_ + 1, steps_, name);
    ++done_;
    is_drawn_ ? draw(line) : log_.info("{}", line);
  }

 private:
  // The cursor goes back, so that a line of the log overwrites the bar.
  void draw(const std::string& line) const {
    if (is_drawn_) std::fputs(fmt::format("\r{:<60}\r", line).c_str(), stderr);
  }

  Log log_;
  std::size_t steps_;
  bool is_drawn_;
  std::size_t done_ = 0;
};

class Survey {
 public:
  explicit Survey(const App& app) : app_(app), store_(app.log), known_(store_.load()) {}

  std::vector<Rating> run(const std::vector<opencl::Device>& devices,
                          const std::vector<Workload>& workloads) {
    measure_all(plan(devices, workloads));
    std::vector<Rating> ratings;
    for (const opencl::Device& device : devices) {
      for (const Workload& workload : workloads) {
        const auto found = known_.find(key_of(device, workload));
        if (found != known_.end() && workload.suits(device, app_.config().devices))
          ratings.push_back({device.identity.index, workload, found->second});
      }
    }
    return ratings;
  }

 private:
  // The GPUs are measured at the same time.
  struct Step {
    Workload workload;
    std::vector<opencl::Device> devices;
    ethash::LightCaches::Pointer light_cache;
  };

  MeasurementKey key_of(const opencl::Device& device, const Workload& workload) const {
    return measurement_key(device, workload, app_.config().devices);
  }

  std::deque<Step> plan(const std::vector<opencl::Device>& devices, const std::vector<Workload>& workloads) {
    std::deque<Step> steps;
    std::set<MeasurementKey> planned;
    for (const Workload& workload : workloads) {
      Step step{workload};
      for (const opencl::Device& device : devices) {
        const MeasurementKey key = key_of(device, workload);
        if (known_.contains(key) || !workload.suits(device, app_.config().devices)) continue;
        if (workload.dag_bytes() > 0 && (!device.is_gpu || device.shares_host_memory)) {
          tell_once(device, Level::info, "coins with a DAG are left out, since it has no VRAM of its own");
        } else if (!is_busy(device) && planned.insert(key).second) {
          step.devices.push_back(device);
        }
      }
      if (!step.devices.empty()) steps.push_back(std::move(step));
    }
    return steps;
  }

  void tell_once(const opencl::Device& device, Level level, const std::string& text) {
    const std::string line = device.label() + ": " + text;
    if (told_.insert(line).second) app_.log.write(level, line);
  }

  bool is_busy(const opencl::Device& device) {
    const std::optional<std::uint64_t> process = process_mining_on(device);
    if (!process) return false;
    tell_once(
        device, Level::warning,
        fmt::format("another sluice, process {}, mines on it, so only what was measured before is shown. "
                    "`sluice stop` frees it",
                    *process));
    return true;
  }

  BenchRequest request_for(const Workload& workload, std::vector<opencl::Device> devices) const {
    return {.algorithm = *workload.algorithm,
            .devices = std::move(devices),
            .time = app_.invocation.seconds.value_or(default_survey_window),
            .height = workload.height()};
  }

  void measure_all(std::deque<Step> steps) {
    if (steps.empty()) return;
    // Settings that do not suit a GPU end the command here, and not minutes later.
    for (const Step& step : steps) app_.devices_for(*step.workload.algorithm, step.devices);
    const Log warnings(
        [log = app_.log](Level level, const std::string& line) {
          if (level >= Level::warning) log.write(level, line);
        },
        false);
    const auto benchmark = app_.make_benchmark(app_.config().log.verbose ? app_.log : warnings);
    for (ProgressBar bar(app_, steps.size()); !steps.empty(); steps.pop_front()) {
      for (std::size_t i = 0; i < std::min(steps.size(), 1 + light_caches_ahead); ++i)
        steps[i].light_cache = benchmark->order_light_cache(request_for(steps[i].workload, steps[i].devices));
      auto& [workload, devices, light_cache] = steps.front();
      bar.begin_step(workload.name());
      std::erase_if(devices, [this](const opencl::Device& it) { return is_busy(it); });
      if (devices.empty() || measure(*benchmark, workload, devices) || devices.size() == 1) continue;
      // One GPU's failure has spoiled the measurement of all.
      for (const opencl::Device& device : devices) measure(*benchmark, workload, {device});
    }
  }

  bool measure(Benchmark& benchmark, const Workload& workload,
               const std::vector<opencl::Device>& devices) try {
    const BenchResult result = benchmark.run(request_for(workload, devices));
    if (result.was_paused) throw std::runtime_error("a GPU paused meanwhile");
    Measurements fresh;
    for (const opencl::Device& device : devices) {
      const std::size_t gpu = device.identity.index;
      Measurement measured{.hashrate = result.hashrates.at(gpu)};
      if (result.dual_hashrates.contains(gpu)) measured.dual_hashrate = result.dual_hashrates.at(gpu);
      if (result.gpu_watts.contains(gpu)) measured.watts = result.gpu_watts.at(gpu);
      // A miner may have started meanwhile.
      if (measured.hashrate > 0 && !is_busy(device)) fresh[key_of(device, workload)] = measured;
    }
    store_.save(fresh);
    known_.merge(fresh);
    return true;
  } catch (const std::runtime_error& error) {
    if (devices.size() == 1)
      app_.log.warning("{}: {} is left out: {}", devices.front().label(), workload.name(), error.what());
    return false;
  }

  const App& app_;
  MeasurementStore store_;
  Measurements known_;
  std::set<std::string> told_;
};

}  // namespace

std::vector<Rating> survey(const App& app, const std::vector<opencl::Device>& devices, const Prices& prices) {
  const bool may_narrow = app.invocation.command == Command::profit;
  return Survey(app).run(devices, workloads_for(prices, may_narrow ? app.invocation.named_algorithms
                                                                   : std::vector<const Algorithm*>()));
}

}  // namespace sluice
