#include "backend/farm.h"

#include <algorithm>

namespace sluice {

Farm::Farm(const std::vector<opencl::Device>& devices, FarmSettings settings, FarmEvents events,
           const Log& log)
    : workshop_(std::move(settings), std::move(events), log) {
  for (const opencl::Device& device : devices) {
    Gpu& gpu = gpus_.emplace_back(device, log);
    std::uint32_t threads = 1;
    for (const Algorithm& algorithm : algorithms()) {
      threads = std::max(
          threads, workshop_.settings.devices.for_device(device.identity, algorithm).threads.value_or(1));
    }
    for (std::uint32_t number = 0; number < threads; ++number) workers_.emplace_back(workshop_, gpu, number);
  }
}

Farm::~Farm() {
  workshop_.stop.request();
  set_job(nullptr);
}

std::vector<GpuStatus> Farm::status() const {
  std::vector<GpuStatus> all;
  for (const Gpu& gpu : gpus_) all.push_back(gpu.status());
  return all;
}

}  // namespace sluice
