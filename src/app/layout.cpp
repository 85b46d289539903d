#include "app/layout.h"

#include <algorithm>
#include <set>
#include <utility>

#include "backend/hardware/gpu_monitor.h"
#include "backend/opencl/driver/discovery.h"
#include "backend/opencl/search/plan.h"
#include "backend/tuning/store.h"
#include "base/errors.h"
#include "base/text.h"
#include "net/io/lookup.h"
#include "net/pool/client.h"
#include "net/protocols/table.h"
#include "platform/files.h"
#include "platform/folders.h"
#include "settings/groups.h"

namespace sluice {
namespace {

void add_absent(const std::vector<DeviceRef>& refs, const Inventory& inventory,
                std::set<std::string>& absent) {
  for (const DeviceRef& ref : refs) {
    const auto is_it = [&](const DeviceIdentity& it) { return it.is(ref); };
    if (!names_many(ref) && std::ranges::none_of(inventory.present, is_it)) absent.insert(to_text(ref));
  }
}

std::set<std::string> absent_gpus(const DeviceSettings& settings, const Inventory& inventory) {
  std::set<std::string> absent;
  add_absent(settings.selected, inventory, absent);
  for (const GpuEntry& entry : settings.entries) {
    if (entry.enabled) add_absent({entry.device}, inventory, absent);
  }
  return absent;
}

// Whether a group has no GPU only because one that is known has fallen off the bus.
bool is_orphaned(const NetworkSettings& group, const NetworkSettings& network, const Inventory& inventory,
                 const std::set<std::string>& absent) {
  const std::vector<DeviceRef>& list = group.pools.front().devices;
  if (!list.empty())
    return std::ranges::all_of(list, [&](const DeviceRef& it) { return absent.contains(to_text(it)); });
  return !absent.empty() && std::ranges::all_of(inventory.selected, [&](const opencl::Device& device) {
    return std::ranges::any_of(network.pools,
                               [&](const PoolSettings& it) { return device.identity.is_among(it.devices); });
  });
}

bool has_gpu_on_bus() {
  return std::ranges::any_of(list_folder(system_path("/sys/bus/pci/devices")), [](const auto& device) {
    const std::string vendor = read_file(device / "vendor").value_or("");
    const bool is_nvidia_or_amd = vendor.starts_with("0x10de") || vendor.starts_with("0x1002");
    return is_nvidia_or_amd && read_file(device / "class").value_or("").starts_with("0x03");
  });
}

// A rig whose driver has not loaded would else earn next to nothing, for ever. An index then leads to the CPU
// too, so it counts as a choice only where it can have meant no GPU.
void refuse_unchosen_cpu(const Config& config, const Inventory& inventory, bool is_a_gpu_missing) {
  if (std::ranges::any_of(inventory.selected, &opencl::Device::is_gpu) || config.devices.platform) return;
  const bool has_gpu = inventory.selected.front().identity.index > 0;  // GPUs are numbered first.
  const bool is_index_clear = has_gpu || (!is_a_gpu_missing && !has_gpu_on_bus());
  const auto names_one = [](const std::vector<DeviceRef>& refs) {
    return !std::ranges::all_of(refs, names_many);
  };
  for (const PoolSettings& pool : config.network.pools) {
    const bool is_chosen = is_index_clear && (names_one(config.devices.selected) || names_one(pool.devices));
    if (is_chosen || is_loopback(pool.address.host)) continue;
    throw NoDeviceError(fmt::format(
        "no GPU was found, and a CPU earns next to nothing at {}. `sluice doctor` says what is missing; "
        "--opencl-platform {} mines on the CPU anyway",
        pool.address.text(), inventory.selected.front().identity.platform_index));
  }
}

// Unless one of the devices has the memory. A pool's height is not known yet, so the smallest table counts.
void require_room(const Algorithm& algorithm, const std::vector<opencl::Device>& devices,
                  const DeviceSettings& settings) {
  std::string refusal;
  for (const opencl::Device& device : devices) {
    try {
      opencl::make_plan(device, algorithm, settings.for_device(device.identity, algorithm), Log());
      if (algorithm.memory_needed(0) <= device.memory) return;
      refusal = fmt::format("{} needs at least {} of memory, and {} has {}. `sluice coins` shows what fits",
                            algorithm.name, format_size(algorithm.memory_needed(0)), device.label(),
                            format_size(device.memory));
    } catch (const NoDeviceError& error) {
      refusal = error.what();
    }
  }
  throw NoDeviceError(refusal);
}

void check_group(const GroupLayout& group, const DeviceSettings& settings) {
  for (const PoolSettings& pool : group.network.pools) {
    const Algorithm* const algorithm = likely_algorithm(pool);
    if (!algorithm) continue;
    const bool is_backup = &pool != &group.network.pools.front();
    const std::string place = is_backup ? fmt::format("for the backup pool {}: ", pool.address.text()) : "";
    try {
      require_room(*algorithm, devices_for(*algorithm, group.devices, settings), settings);
    } catch (const UsageError& error) {
      throw UsageError(place + error.what());
    } catch (const NoDeviceError& error) {
      throw NoDeviceError(place + error.what());
    }
  }
}

}  // namespace

Inventory take_inventory(const DeviceSettings& settings, const Log& log) {
  const std::vector<opencl::Device> all = opencl::find_devices(settings, log);
  Inventory inventory{.selected = opencl::select_devices(all, settings, log)};
  for (const opencl::Device& device : all) inventory.present.push_back(device.identity);
  for (const opencl::Device& device : inventory.selected)
    log.info("{}: {}", device.label(), device.summary());
  if (settings.uses_tuning) TuningStore(log).apply_to(inventory.selected);
  return inventory;
}

std::vector<opencl::Device> devices_for(const Algorithm& algorithm, std::vector<opencl::Device> devices,
                                        const DeviceSettings& settings) {
  std::erase_if(devices,
                [&](const opencl::Device& it) { return !settings.is_enabled(it.identity, algorithm); });
  if (devices.empty()) throw NoDeviceError(fmt::format("every device is disabled for {}", algorithm.name));
  for (const opencl::Device& device : devices) {
    try {
      const GpuSettings monitor = settings.for_gpu(device.identity, algorithm);
      monitor.check();
      check_gpu_settings(device.identity.pci_address, monitor);
      opencl::make_plan(device, algorithm, settings.for_device(device.identity, algorithm), Log());
    } catch (const NoDeviceError&) {
      // Its worker reports a device that is too small, and the others go on.
    }
  }
  return devices;
}

Layout lay_out(const Config& config, Inventory inventory, const Log& log) {
  for (const PoolSettings& pool : config.network.pools) check_pool(pool);
  std::set<std::string> absent = absent_gpus(config.devices, inventory);
  std::vector<NetworkSettings> networks = split_into_groups(config.network);
  std::erase_if(networks, [&](const NetworkSettings& it) {
    if (!is_orphaned(it, config.network, inventory, absent)) return false;
    log.warning("nothing is mined for {}, whose GPUs are missing", it.pools.front().address.text());
    return true;
  });
  if (networks.empty()) throw NoDeviceError("the GPUs of every pool are missing");

  std::vector<DeviceIdentity> gpus;
  gpus.reserve(inventory.selected.size());
  for (const opencl::Device& device : inventory.selected) gpus.push_back(device.identity);
  const std::vector<std::optional<std::size_t>> places = assign_to_groups(networks, gpus);
  Layout layout;
  for (NetworkSettings& network : networks) {
    std::set<std::string> unknown;
    add_absent(network.pools.front().devices, inventory, unknown);
    for (const std::string& gpu : unknown) {
      if (absent.insert(gpu).second)
        log.warning("the devices of {} name GPU {}, which is missing", network.pools.front().address.text(),
                    gpu);
    }
    for (PoolSettings& pool : network.pools) pool.devices.clear();
    layout.groups.push_back({.network = std::move(network)});
  }
  for (std::size_t gpu = 0; gpu < places.size(); ++gpu) {
    if (const std::optional<std::size_t> place = places[gpu]) {
      layout.groups[*place].devices.push_back(inventory.selected[gpu]);
    } else {
      log.warning("{} is in no pool's devices, so it does not mine", inventory.selected[gpu].label());
    }
  }
  refuse_unchosen_cpu(config, inventory, !absent.empty());
  for (const GroupLayout& group : layout.groups) check_group(group, config.devices);
  layout.inventory = std::move(inventory);
  layout.missing.assign(absent.begin(), absent.end());
  return layout;
}

}  // namespace sluice
