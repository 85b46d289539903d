#pragma once

#include <vector>

#include "backend/opencl/driver/device.h"
#include "base/log.h"

namespace sluice::opencl {

// Sorts and numbers the devices: GPUs in PCI order, then the rest.
std::vector<Device> in_order(std::vector<Device> devices);

// Loads OpenCL, and returns every device in that order. Throws NoDeviceError.
std::vector<Device> find_devices(const DeviceSettings& settings, const Log& log = {});

// The devices that are to mine. A selected device that does not exist is logged as a warning. Throws
// UsageError or NoDeviceError.
std::vector<Device> select_devices(const std::vector<Device>& all, const DeviceSettings& settings,
                                   const Log& log);

}  // namespace sluice::opencl
