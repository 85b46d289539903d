#include "backend/opencl/driver/discovery.h"

#include <algorithm>
#include <set>
#include <tuple>
#include "backend/opencl/driver/loader.h"
#include "base/errors.h"
#include "base/text.h"

namespace sluice::opencl {
namespace {

// A chip that is on no PCI bus and shares the host's memory has only one GPU.
bool is_same_gpu(const Device& one, const Device& other) {
  if (!one.is_gpu || !other.is_gpu || one.identity.platform_index == other.identity.platform_index)
    return false;
  // Windows lists every GPU again through Direct3D, without its address.
  if (one.is_on_direct3d() != other.is_on_direct3d()) return other.is_on_direct3d();
  if (one.identity.pci_address != other.identity.pci_address) return false;
  return one.identity.pci_address || (one.shares_host_memory && other.shares_host_memory);
}

std::vector<Device> without_duplicates(const std::vector<Device>& devices, const Log& log) {
  std::vector<Device> kept;
  for (const Device& device : devices) {
    const auto same = std::ranges::find_if(kept, [&](const Device& it) { return is_same_gpu(it, device); });
    if (same == kept.end()) {
      kept.push_back(device);
    } else {
      log.info("{} is the same as {}, seen through {}, so it does not mine", device.label(),
               device.is_on_direct3d() ? "another GPU" : same->label(), device.platform_name);
    }
  }
  return kept;
}

bool is_place(const DeviceRef& ref) {
  return std::holds_alternative<PlatformPlace>(ref) || std::holds_alternative<NvidiaPlace>(ref) ||
         std::holds_alternative<AmdFirstPlace>(ref);
}

// Whether SRBMiner counts Intel's GPUs before or after NVIDIA's is not known, so with both only AMD's count.
void number_amd_first(std::vector<Device>& devices) {
  std::vector<Device*> gpus;
  for (Device& device : devices) {
    const auto is_same = [&](const Device* it) { return is_same_gpu(*it, device); };
    if (device.is_gpu == devices.front().is_gpu && std::ranges::none_of(gpus, is_same))
      gpus.push_back(&device);
  }
  const auto others = std::ranges::stable_partition(gpus, [](const Device* it) {
    return it->identity.is_on("AMD") || it->vendor == "AMD";  // The second is Mesa's.
  });
  const auto is_nvidia = [](const Device* it) { return it->identity.is_on("NVIDIA"); };
  if (std::ranges::any_of(others, is_nvidia) && !std::ranges::all_of(others, is_nvidia))
    gpus.erase(others.begin(), others.end());
  for (std::size_t index = 0; index < gpus.size(); ++index) gpus[index]->identity.amd_first_index = index;
}

bool exists(const std::vector<Device>& all, const DeviceRef& ref) {
  return std::ranges::any_of(all, [&](const Device& device) { return device.identity.is(ref); });
}

void refuse_unsure_numbers(const std::vector<Device>& all, const DeviceSettings& settings) {
  const auto is_unsure = [&](const DeviceRef& ref) {
    return std::holds_alternative<AmdFirstPlace>(ref) && !exists(all, ref);
  };
  const auto has_no_number = [](const Device& it) {
    return it.identity.is_on("NVIDIA") && !it.identity.amd_first_index;
  };
  if (std::ranges::any_of(all, has_no_number) &&
      (std::ranges::any_of(settings.selected, is_unsure) ||
       std::ranges::any_of(settings.entries, is_unsure, &GpuEntry::device))) {
    throw UsageError(
        "this rig has both Intel and NVIDIA GPUs, and how SRBMiner numbers those is not known. Select the "
        "GPUs "
        "by their PCI addresses, as in --gpu-id 03:00.0,0a:00.0; `sluice devices` lists them");
  }
}

// A GPU that has fallen off the bus must not stop the others. Returns what was said of those selected.
std::string warn_of_absent(const std::vector<Device>& all, const DeviceSettings& settings, const Log& log) {
  std::set<std::string> named;
  std::vector<std::string> selected;
  for (const DeviceRef& ref : settings.selected) {
    if (exists(all, ref) || !named.insert(to_text(ref)).second) continue;
    log.warning("devices: there is no device {}; `sluice devices` lists them", to_text(ref));
    selected.push_back(to_text(ref));
  }
  for (const GpuEntry& entry : settings.entries) {
    if (!entry.enabled || exists(all, entry.device) || !named.insert(to_text(entry.device)).second) continue;
    log.warning("the settings name the GPU {}{}, which this machine lacks", to_text(entry.device),
                is_place(entry.device) ? " (platform/index)" : "");
  }
  return join(selected);
}

}  // namespace

std::vector<Device> find_devices(const DeviceSettings& settings, const Log& log) {
  const std::vector<LoadAttempt> attempts = try_libraries(settings, false, log);
  const LoadAttempt* const best = best_attempt(attempts, settings.loader);
  if (!best)
    throw NoDeviceError(
        fmt::format("no OpenCL device was found. Tried:\n{}\nNext:\n{}", describe(attempts), next_steps()));
  if (settings.loader && best != attempts.data())
    log.warning("opencl-loader: {}: {}", *settings.loader, attempts.front().failure);
  if (best != attempts.data()) log.info("OpenCL comes from {}", best->library);
  return in_order(best->devices);
}

std::vector<Device> in_order(std::vector<Device> devices) {
  // Of one GPU's drivers, the first mines.
  std::ranges::stable_sort(devices, {}, [](const Device& device) {
    return std::tuple(!device.is_gpu, !device.identity.pci_address, device.identity.pci_address,
                      device.is_layered(), device.fast_path == FastPath::none);
  });
  for (std::size_t index = 0; index < devices.size(); ++index) devices[index].identity.index = index;
  const auto is_nvidia = [](const Device& device) { return device.identity.is_on("NVIDIA"); };
  const bool has_nvidia = std::ranges::any_of(devices, is_nvidia);
  for (std::size_t count = 0; Device & device : devices) {
    if (!has_nvidia || is_nvidia(device)) device.identity.nvidia_index = count++;
  }
  number_amd_first(devices);
  return devices;
}

std::vector<Device> select_devices(const std::vector<Device>& all, const DeviceSettings& settings,
                                   const Log& log) {
  refuse_unsure_numbers(all, settings);
  const std::string absent = warn_of_absent(all, settings, log);
  std::vector<Device> chosen = all;
  if (settings.platform) {
    std::erase_if(chosen, [&](const Device& device) { return !device.identity.is_on(*settings.platform); });
    if (chosen.empty()) {
      throw UsageError(
          fmt::format("opencl-platform: no platform with a device matches \"{}\"; `sluice devices` "
                      "lists them",
                      printable(*settings.platform)));
    }
  }
  if (!settings.selected.empty()) {
    std::erase_if(chosen, [&](const Device& device) { return !device.identity.is_among(settings.selected); });
  }
  std::erase_if(chosen, [&](const Device& device) {
    if (!device.unusable.empty())
      log.warning("{}: {} cannot mine: {}", device.label(), device.name, device.unusable);
    return !device.unusable.empty();
  });
  if (std::ranges::all_of(settings.selected, is_place) && !chosen.empty()) {
    if (chosen.front().is_gpu) {
      std::erase_if(chosen, [](const Device& device) { return !device.is_gpu; });
    } else {
      log.warning("no GPU was found, so sluice uses the CPU's OpenCL devices, which is slow");
    }
  }
  std::erase_if(chosen, [&](const Device& device) {
    return std::ranges::none_of(algorithms(), [&](const Algorithm& algorithm) {
      return settings.is_enabled(device.identity, algorithm);
    });
  });
  if (std::ranges::all_of(settings.selected, is_place)) chosen = without_duplicates(chosen, log);
  if (chosen.empty()) {
    throw NoDeviceError(fmt::format(
        "no device is left to mine: {}. `sluice devices` lists them",
        absent.empty() ? "each is disabled, not selected or not usable" : "there is no device " + absent));
  }
  return chosen;
}

}  // namespace sluice::opencl
