#include "app/app.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "app/layout.h"
#include "backend/opencl/driver/memory_budget.h"

namespace sluice {
namespace {

constexpr Seconds shutdown_deadline{3.5};

}  // namespace

std::vector<const Algorithm*> App::chosen_algorithms(const std::vector<opencl::Device>& devices) const {
  if (!invocation.named_algorithms.empty()) return invocation.named_algorithms;
  std::vector<const Algorithm*> all;
  const bool has_gpu = std::ranges::any_of(
      devices, [](const opencl::Device& it) { return it.is_gpu && !it.shares_host_memory; });
  for (const Algorithm& algorithm : algorithms()) {
    if (algorithm.dag_memory && !has_gpu) {
      log.info("{0} is left out, since its DAG needs a GPU with VRAM of its own; -a {0} tries it anyway",
               algorithm.name);
    } else if (std::ranges::any_of(devices, [&](const auto& it) {
                 return config().devices.is_enabled(it.identity, algorithm);
               })) {
      all.push_back(&algorithm);
    }
  }
  // The table of coins begins with those that GPUs mine most today.
  std::vector<const Algorithm*> live;
  for (const Coin& coin : coins()) {
    const auto holders = gpus_that_fit(coin, devices);
    if (holders && !holders->empty()) live.push_back(&coin.algorithm());
  }
  std::ranges::stable_sort(all, {}, [&](const Algorithm* it) { return std::ranges::find(live, it); });
  return all;
}

std::vector<opencl::Device> App::open_devices() const {
  return take_inventory(config().devices, log).selected;
}

std::vector<opencl::Device> App::devices_for(const Algorithm& algorithm,
                                             std::vector<opencl::Device> devices) const {
  return sluice::devices_for(algorithm, std::move(devices), config().devices);
}

opencl::SearcherRequest App::request_for(const opencl::Device& device, const Algorithm& algorithm) const {
  return {device, algorithm, config().devices.for_device(device.identity, algorithm),
          log.named(device.label())};
}

std::shared_ptr<opencl::DagCache> App::make_dag_cache() const {
  return std::make_shared<opencl::DagCache>(opencl::light_caches_for(config().devices));
}

std::unique_ptr<Benchmark> App::make_benchmark(Log to, Seconds probe_interval) const {
  DeviceSettings settings = config().devices;
  settings.pause_on_battery = 0;
  settings.when_idle.reset();
  return std::make_unique<Benchmark>(std::move(settings), probe_interval, std::move(to), shutdown.stop(),
                                     [this] { shutdown.begin(ExitStatus::no_device); });
}

std::optional<std::uint64_t> memory_of(const Coin& coin) {
  return coin.height ? std::optional(coin.algorithm().memory_needed(*coin.height)) : std::nullopt;
}

std::optional<std::vector<std::size_t>> gpus_that_fit(const Coin& coin,
                                                      const std::vector<opencl::Device>& devices) {
  const auto memory = memory_of(coin);
  if (!memory) return std::nullopt;
  std::vector<std::size_t> indexes;
  for (const opencl::Device& device : devices) {
    if (*memory <= opencl::memory_budget(device).most) indexes.push_back(device.identity.index);
  }
  return indexes;
}

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the result");
  }
}

Shutdown::Shutdown(int gpu_failure_status)
    : gpu_failure_status_(static_cast<ExitStatus>(gpu_failure_status)), watcher_([this] { watch(); }) {}

Shutdown::~Shutdown() {
  requests_.wake();
  finished_.request();
  watcher_.join();
}

void Shutdown::begin(ExitStatus status) {
  status_ = reported(status);
  requests_.wake();
}

void Shutdown::watch() {
  requests_.wait();
  stop_.request();
  if (finished_.wait_for(shutdown_deadline)) return;
  release_process();
  std::_Exit(static_cast<int>(status_.load()));
}

}  // namespace sluice
