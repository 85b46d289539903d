#include "backend/rig/farm.h"

#include <algorithm>

namespace sluice {

Farm::Farm(const std::vector<opencl::Device>& devices, FarmSettings settings, FarmEvents events,
           const Log& log)
    : workshop_(std::move(settings), std::move(events), log), host_(workshop_.settings.devices, log) {
  const DeviceSettings& wanted = workshop_.settings.devices;
  for (const opencl::Device& device : devices) {
    Card& gpu = gpus_.emplace_back(device, log, static_cast<unsigned>(gpus_.size()));
    const Algorithm* const expected = workshop_.settings.expected;
    const CardSettings care = wanted.for_card(device.identity, expected ? *expected : default_algorithm());
    gpu.set_care({}, cares_.emplace_back(host_, device.identity.pci_address, care, gpu.log()).rest());
    std::uint32_t threads = expected ? opencl::threads_for(device, *expected, wanted) : 1;
    for (const Algorithm& algorithm : algorithms()) {
      threads = std::max(threads, opencl::threads_for(device, algorithm, wanted));
    }
    for (std::uint32_t number = 0; number < threads; ++number) workers_.emplace_back(workshop_, gpu, number);
  }
  messenger_.emplace(host_.tick(), [this](const Stop&) {
    auto gpu = gpus_.begin();
    for (const CardCare& care : cares_) gpu++->set_care(care.reading(), care.rest());
  });
  watchdog_.emplace(Heartbeat::tick, [this](const Stop&) {
    for (Worker& worker : workers_) worker.check_heartbeat();
  });
}

Farm::~Farm() {
  workshop_.stop.request();
  set_job(nullptr);
}

std::vector<CardStatus> Farm::status() const {
  std::vector<CardStatus> all;
  for (const Card& gpu : gpus_) all.push_back(gpu.status());
  return all;
}

}  // namespace sluice
