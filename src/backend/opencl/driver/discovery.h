#pragma once

#include <vector>

#include "backend/opencl/driver/device.h"
#include "base/log.h"

namespace sluice::opencl {

// Loads OpenCL and numbers every device: GPUs in PCI order, then the rest. Throws NoDeviceError.
std::vector<Device> find_devices(const DeviceSettings& settings, const Log& log = {});

// The devices that are to mine. Throws UsageError for one that does not exist, or NoDeviceError.
std::vector<Device> select_devices(const std::vector<Device>& all, const DeviceSettings& settings,
                                   const Log& log);

}  // namespace sluice::opencl
