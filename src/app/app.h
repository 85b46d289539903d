#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "app/shutdown.h"
#include "backend/opencl/driver/device.h"
#include "backend/opencl/search/self_test.h"
#include "backend/tuning/benchmark.h"
#include "base/log.h"
#include "config/invocation.h"

namespace sluice {

// What every command is given.
struct App {
  const Invocation& invocation;
  Log log;
  Shutdown& shutdown;

  const Config& config() const { return invocation.config; }

  // The one that was named, or else all that suit these devices.
  std::vector<const Algorithm*> chosen_algorithms(const std::vector<opencl::Device>& devices) const;

  // Finds and logs the devices that the settings select.
  std::vector<opencl::Device> open_devices() const;

  // Those of them that may run the algorithm. Throws UsageError if their settings do not fit them, and
  // NoDeviceError if none is enabled.
  std::vector<opencl::Device> devices_for(const Algorithm& algorithm,
                                          std::vector<opencl::Device> devices) const;
  // For a command that runs kernels by itself, with no rig.
  opencl::SearcherRequest request_for(const opencl::Device& device, const Algorithm& algorithm) const;
  std::shared_ptr<opencl::DagCache> make_dag_cache() const;
  std::unique_ptr<Benchmark> make_benchmark(Log to) const;
};

// To stdout, at once. Throws if it cannot be written.
void print_result(std::string_view text);

}  // namespace sluice
