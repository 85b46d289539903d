#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "backend/rig/rig.h"

namespace sluice {

struct BenchRequest {
  const Algorithm& algorithm;  // It may be a pair.
  std::vector<opencl::Device> devices;
  Seconds time;
  std::optional<std::uint64_t> height;
  // Also measures the effective hashrate, with jobs at random times of this mean.
  std::optional<Seconds> job_time;
  std::optional<std::uint32_t> jobs;  // By default as many as fit in `time`, and two at least.
  // For tuning: less time is spent on settings that are well below this hashrate.
  std::optional<double> hashrate_to_beat;
};

struct BenchResult {
  std::map<std::size_t, double> hashrates;       // By GPU.
  std::map<std::size_t, double> dual_hashrates;  // Of a pair's second coin.
  std::uint64_t checked = 0;                     // Hashes that the CPU found right.
  double host_cpu = 0;                           // Cores that the process kept busy.
  std::optional<double> watts;                   // Of all the GPUs, if each has a sensor.
  std::map<std::size_t, double> gpu_watts;       // Of each GPU that has one.
  bool was_paused = false;                       // Then the hashrates are too low.

  std::optional<double> effective_hashrate;  // Of the batches that ended before their job did.
  std::optional<double> dual_effective_hashrate;
  std::uint32_t dag_builds = 0;  // While that was measured.
  std::vector<GpuStatus> gpus;

  double total() const;
  double dual_total() const;
  std::optional<double> hashes_per_joule() const;
};

std::string format_efficiency(double hashes_per_joule);  // "58.70 kH/J"

// Where no height is asked for, a recent one.
std::uint64_t bench_height(const Algorithm& algorithm, std::optional<std::uint64_t> asked);

// Runs the miner's own workers on made-up jobs. They last from one run to the next, and so do their DAGs.
class Benchmark {
 public:
  // After `on_hang`, the benchmark's end will wait for ever.
  Benchmark(DeviceSettings settings, Seconds probe_interval, Log log, const Stop& stop,
            std::function<void()> on_hang);

  // For tuning, where a pause would make good settings lose. It makes up to four runs, and tells `log` why.
  BenchResult run_without_pause(const BenchRequest& request, const Log& log);
  // The window opens once each task has ended a full batch. A task's hashrate is that of its whole batches,
  // from the last before the window to the first that ends after it. Throws NoDeviceError if no GPU can run,
  // runtime_error for a wrong hash, and Interrupted.
  BenchResult run(const BenchRequest& request);
  // Starts making the light cache of a later run, which finds it as long as the result is held. Null if it
  // needs none.
  ethash::LightCaches::Pointer order_light_cache(const BenchRequest& request) const;

 private:
  using Gpus = std::vector<GpuStatus>;

  void measure(const BenchRequest& request, BenchResult& result);
  void measure_effective_hashrate(const BenchRequest& request, Seconds job_time, BenchResult& result);
  void measure_watts(Seconds time, BenchResult& result);
  void post_job(const BenchRequest& request, std::uint64_t blocks_later = 0);
  void post_dual_job(const BenchRequest& request);
  Gpus await_batches_after(const BenchRequest& request, Clock::time_point time);
  void wait(Seconds time);

  const DeviceSettings settings_;
  const Log log_;
  const Stop& stop_;
  std::function<void()> on_hang_;
  JobIssuer issuer_, dual_issuer_;
  std::shared_ptr<JobSlot> slot_, dual_slot_;
  std::map<std::size_t, std::uint64_t> earlier_errors_;  // By GPU.
  bool has_paused_ = false;
  Rig rig_;
};

}  // namespace sluice
