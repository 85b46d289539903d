// Decides which GPU mines at which pools, and checks all that can be checked before mining starts.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "backend/opencl/driver/device.h"
#include "base/log.h"
#include "config/invocation.h"

namespace sluice {

struct Inventory {
  std::vector<DeviceIdentity> present;   // Every device of the machine.
  std::vector<opencl::Device> selected;  // The devices that the settings choose.
};

// Asks the drivers, and logs the devices that the settings select.
Inventory take_inventory(const DeviceSettings& settings, const Log& log);

// Throws UsageError if the settings do not fit one of the devices, and NoDeviceError if each is disabled for
// the algorithm. Returns those that are not.
std::vector<opencl::Device> devices_for(const Algorithm& algorithm, std::vector<opencl::Device> devices,
                                        const DeviceSettings& settings);

struct GroupLayout {
  NetworkSettings network;  // The pools' `devices` are cleared, so that moving a GPU drops no connection.
  std::vector<opencl::Device> devices;

  bool has(const opencl::Device& device) const {
    return std::ranges::any_of(devices,
                               [&](const auto& it) { return it.identity.index == device.identity.index; });
  }
};

struct Layout {
  Inventory inventory;
  // The main groups come first. A GPU is in one of them, and in at most one dual group. With --switch
  // each coin has a group, and a GPU is in every main group that it may choose.
  std::vector<GroupLayout> groups;
  std::vector<std::string> missing;  // GPUs that the settings name, and the machine lacks.
};

// Throws UsageError or NoDeviceError if the GPUs of a group cannot mine for each of its pools.
Layout lay_out(const Config& config, Inventory inventory, const Log& log);

}  // namespace sluice
