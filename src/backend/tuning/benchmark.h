#pragma once

#include <map>
#include <vector>

#include "backend/opencl/driver/device.h"
#include "backend/rig/gpu_status.h"
#include "base/log.h"
#include "base/stop.h"

namespace sluice {

struct BenchRequest {
  const Algorithm& algorithm;
  std::vector<opencl::Device> devices;
  DeviceSettings settings;
  Seconds time;
  std::optional<std::uint64_t> height;
  std::function<void()> on_hang;    // The benchmark will never return.
  std::optional<Seconds> job_time;  // Also measures the useful rate, with jobs at random times of this mean.
  std::optional<std::uint32_t> jobs;  // By default as many as fit in `time`, and two at least.
  // For tuning: it spends less time on a device that is well below this rate.
  std::optional<double> rate_to_beat;
};

struct BenchResult {
  std::map<std::size_t, double> rates;  // By GPU.
  std::uint64_t checked = 0;            // Hashes that the CPU found right.
  double host_cpu = 0;                  // Cores that the process kept busy.
  std::optional<double> watts;          // Of all the GPUs, if each has a sensor.
  bool was_paused = false;              // Then the rates are too low.

  std::optional<double> useful_rate;  // Of the batches that ended before their job did.
  std::uint32_t rebuilds = 0;         // Of tables, while that was measured.
  std::vector<GpuStatus> gpus;

  double total() const;
  std::optional<double> hashes_per_joule() const;
};

// Where no height is asked for, a recent one.
std::uint64_t bench_height(const Algorithm& algorithm, std::optional<std::uint64_t> asked);

// Runs the miner's own workers on a made-up job. Once each has ended a full batch, one window opens for all;
// a batch counts by the part of it that falls inside, and only if it ends. Throws NoDeviceError if no device
// can run, runtime_error for a wrong hash, and Interrupted.
BenchResult run_benchmark(const BenchRequest& request, const Log& log, const Stop& stop);

}  // namespace sluice
