// Which GPU mines at which pools. All that can be known of that before mining is checked here.
#pragma once

#include <string>
#include <vector>

#include "backend/opencl/driver/device.h"
#include "base/log.h"
#include "config/invocation.h"

namespace sluice {

struct Inventory {
  std::vector<DeviceIdentity> present;
  std::vector<opencl::Device> selected;
};

// Asks the drivers, and logs the devices that the settings select.
Inventory take_inventory(const DeviceSettings& settings, const Log& log);

// Throws UsageError if the settings do not fit one of the devices, and NoDeviceError if each is disabled for
// the algorithm. Returns those that are not.
std::vector<opencl::Device> devices_for(const Algorithm& algorithm, std::vector<opencl::Device> devices,
                                        const DeviceSettings& settings);

struct GroupLayout {
  NetworkSettings network;  // Without the pools' lists of devices, of which a client knows nothing.
  std::vector<opencl::Device> devices;
};

struct Layout {
  Inventory inventory;
  std::vector<GroupLayout> groups;
  std::vector<std::string> missing;  // GPUs that the settings name, and the machine lacks.
};

// Throws UsageError or NoDeviceError if the GPUs of a group cannot mine for each of its pools.
Layout lay_out(const Config& config, Inventory inventory, const Log& log);

}  // namespace sluice
