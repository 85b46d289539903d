#pragma once

#include <map>
#include <vector>

#include "backend/opencl/device.h"
#include "base/log.h"
#include "base/stop.h"

namespace sluice {

struct BenchRequest {
  const Algorithm& algorithm;
  std::vector<opencl::Device> devices;
  DeviceSettings settings;
  Seconds time;
  std::optional<std::uint64_t> height;
  std::function<void()> on_hang;  // The benchmark will never return.
};

struct BenchResult {
  std::map<std::size_t, double> rates;  // By GPU.
  std::uint64_t checked = 0;            // Hashes that the CPU found right.
  double host_cpu = 0;                  // Cores that the process kept busy.

  double total() const;
};

// Runs the miner's own workers on a made-up job. Once each has ended a batch, one window opens for all; a
// batch counts by the part of it that falls inside, and only if it ends. Throws NoDeviceError if no device
// can run, runtime_error for a wrong hash, and Interrupted.
BenchResult run_benchmark(const BenchRequest& request, const Log& log, const Stop& stop);

}  // namespace sluice
