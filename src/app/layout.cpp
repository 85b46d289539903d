#include "app/layout.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "app/switch_layout.h"
#include "backend/hardware/gpu_control.h"
#include "backend/opencl/driver/discovery.h"
#include "backend/opencl/search/plan.h"
#include "backend/tuning/store.h"
#include "base/errors.h"
#include "base/text.h"
#include "crypto/coin.h"
#include "net/io/lookup.h"
#include "net/pool/pool_client.h"
#include "net/protocols/table.h"
#include "platform/files.h"
#include "platform/folders.h"
#include "settings/pool.h"

namespace sluice {
namespace {

// The GPUs that the settings name and the machine lacks, as after one has fallen off the bus.
std::vector<std::string> missing_gpus(const Config& config, const Inventory& inventory) {
  std::set<std::string> missing;
  const auto look_for = [&](const DeviceRef& ref) {
    const auto is_it = [&](const DeviceIdentity& it) { return it.is(ref); };
    if (!names_many(ref) && std::ranges::none_of(inventory.present, is_it)) missing.insert(to_text(ref));
  };
  std::ranges::for_each(config.devices.selected, look_for);
  for (const PoolSettings& pool : config.network.pools) std::ranges::for_each(pool.devices, look_for);
  for (const GpuEntry& entry : config.devices.entries) {
    if (entry.enabled) look_for(entry.device);
  }
  return {missing.begin(), missing.end()};
}

bool has_gpu_on_bus() {
  return std::ranges::any_of(list_folder(system_path("/sys/bus/pci/devices")), [](const auto& device) {
    const std::string vendor = read_file(device / "vendor").value_or("");
    const bool is_nvidia_or_amd = vendor.starts_with("0x10de") || vendor.starts_with("0x1002");
    return is_nvidia_or_amd && read_file(device / "class").value_or("").starts_with("0x03");
  });
}

// Without this check, a rig whose GPU driver has not loaded would mine on its CPU for ever. A GPU's index
// then names the CPU, so an index counts as choosing the CPU only where it cannot have meant a GPU.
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

// Throws unless one of the GPUs has the VRAM. A pool's height is not known yet, so the smallest DAG counts.
void require_vram(const Algorithm& algorithm, const std::vector<opencl::Device>& devices,
                  const DeviceSettings& settings) {
  std::string refusal;
  for (const opencl::Device& device : devices) {
    try {
      opencl::make_plan(device, algorithm, settings.for_device(device.identity, algorithm), Log());
      if (algorithm.memory_needed(0) <= device.memory) return;
      refusal = fmt::format(
          "{} needs at least {} of VRAM, and {} has {}. `sluice coins` shows which coins fit", algorithm.name,
          format_size(algorithm.memory_needed(0)), device.label(), format_size(device.memory));
    } catch (const NoDeviceError& error) {
      refusal = error.what();
    }
  }
  throw NoDeviceError(refusal);
}

void warn_of_group_without_gpu(const PoolSettings& pool, const Log& log) {
  log.warning("nothing is mined for {}, since {}", pool.address.text(),
              pool.dual ? "no GPU in use takes it as a second coin"
              : pool.devices.empty()
                  ? "no GPU is left for it. If it is a backup, give it the same devices as its main pool"
                  : fmt::format("its devices ({}) match no GPU in use", to_text(pool.devices)));
}

void check_group(const GroupLayout& group, const DeviceSettings& settings) {
  for (const PoolSettings& pool : group.network.pools) {
    const Algorithm* const algorithm = likely_algorithm(pool);
    if (!algorithm) continue;
    const bool is_backup = &pool != &group.network.pools.front();
    const std::string place = is_backup ? fmt::format("for the backup pool {}: ", pool.address.text()) : "";
    try {
      require_vram(*algorithm, devices_for(*algorithm, group.devices, settings), settings);
    } catch (const UsageError& error) {
      throw UsageError(place + error.what());
    } catch (const NoDeviceError& error) {
      throw NoDeviceError(place + error.what());
    }
  }
}

// Whether a GPU that mines for `main` takes the coin of `dual` as its second.
bool takes_second_coin(const opencl::Device& device, const NetworkSettings& main, const PoolSettings& dual,
                       const DeviceSettings& settings, const Log& log) {
  bool has_pair = false, is_on = false;
  for (const PoolSettings& pool : main.pools) {
    const Algorithm* const pair = find_pair(pool.algorithm, dual.algorithm);
    has_pair |= pair != nullptr;
    if (!pair || !settings.allows_pair(device.identity, *pair)) continue;
    devices_for(*pair, {device}, settings);
    is_on = true;
  }
  if (!has_pair && !dual.devices.empty()) {
    throw UsageError(fmt::format("{}: {} cannot be mined beside the coin of {}; {}", device.label(),
                                 dual.algorithm->name, main.pools.front().address.text(), list_of_pairs()));
  }
  if (!is_on) {
    log.info("{} mines no second coin, since {}", device.label(),
             has_pair ? "its settings turn that off" : "its main coin is in no pair");
  }
  return is_on;
}

// Gives each GPU its main group, and its dual group if it has one.
std::vector<GroupLayout> place_gpus(const Config& config, const Inventory& inventory, const Log& log) {
  const std::vector<NetworkSettings> networks = split_into_groups(config.network);
  std::vector<GroupLayout> groups;
  groups.reserve(networks.size());
  for (const NetworkSettings& network : networks) groups.push_back({.network = network});
  std::map<std::size_t, GroupLayout> alone;  // By dual group: its GPUs that have no main pool.
  for (const opencl::Device& device : inventory.selected) {
    const auto main = group_of(networks, device.identity), dual = group_of(networks, device.identity, true);
    if (main) {
      groups[*main].devices.push_back(device);
      if (dual &&
          takes_second_coin(device, networks[*main], networks[*dual].pools.front(), config.devices, log))
        groups[*dual].devices.push_back(device);
    } else if (dual && !networks[*dual].pools.front().devices.empty()) {
      alone.try_emplace(*dual, GroupLayout{.network = networks[*dual]})
          .first->second.devices.push_back(device);
    } else {
      log.warning("{} is in no pool's devices, so it does not mine", device.label());
    }
  }
  // A group without a GPU is no UsageError, since a GPU that falls off the bus must not stop the others.
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (groups[i].devices.empty() && !alone.contains(i))
      warn_of_group_without_gpu(networks[i].pools.front(), log);
  }
  for (auto& [index, group] : alone) {
    for (PoolSettings& pool : group.network.pools) pool.dual = false;
    groups.push_back(std::move(group));
  }
  std::erase_if(groups, [](const GroupLayout& group) { return group.devices.empty(); });
  std::ranges::stable_sort(groups, {}, [](const GroupLayout& it) { return it.network.is_dual(); });
  for (GroupLayout& group : groups) {
    for (PoolSettings& pool : group.network.pools) pool.devices.clear();
  }
  return groups;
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
  if (devices.empty()) throw NoDeviceError(fmt::format("every GPU is disabled for {}", algorithm.name));
  for (const opencl::Device& device : devices) {
    try {
      const GpuSettings limits = settings.for_gpu(device.identity, algorithm);
      limits.check();
      check_gpu_settings(device.identity.pci_address, limits);
      opencl::make_plan(device, algorithm, settings.for_device(device.identity, algorithm), Log());
    } catch (const NoDeviceError&) {
      // A GPU with too little VRAM is reported when it starts to mine, and the others go on.
    }
  }
  return devices;
}

Layout lay_out(const Config& config, Inventory inventory, const Log& log) {
  for (const PoolSettings& pool : config.network.pools) check_pool(pool);
  Layout layout{.groups = place_gpus(config, inventory, log), .missing = missing_gpus(config, inventory)};
  if (config.profit.switches) layout.groups = split_by_coin(layout.groups);
  if (!layout.missing.empty()) log.warning("these GPUs are missing: {}", join(layout.missing));
  if (layout.groups.empty())
    throw NoDeviceError("no pool has a GPU to mine with; `sluice devices` lists them");
  refuse_unchosen_cpu(config, inventory, !layout.missing.empty());
  for (const GroupLayout& group : layout.groups) {
    if (!group.network.is_dual()) check_group(group, config.devices);
  }
  layout.inventory = std::move(inventory);
  return layout;
}

}  // namespace sluice
