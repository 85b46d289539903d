#include "backend/opencl/discovery.h"

#include <dlfcn.h>

#include <algorithm>
#include <tuple>

#include "base/errors.h"
#include "base/text.h"

namespace sluice::opencl {
namespace {

constexpr std::string_view install_advice =
    "Install the ICD loader (ocl-icd-libopencl1) and your GPU's OpenCL driver: nvidia-opencl-icd, "
    "rocm-opencl-icd, intel-opencl-icd or mesa-opencl-icd.\n"
    "To try sluice without a GPU, install pocl-opencl-icd.";

std::vector<Device> load_devices(const std::string& library) {
  // Never closed: drivers leave threads and exit handlers behind that need their code.
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle) throw std::runtime_error(dlerror());
  auto devices = query_devices(resolve_api([handle](const char* name) { return dlsym(handle, name); }));
  if (devices.empty()) throw std::runtime_error("its platforms have no device");
  return devices;
}

bool is_on_platform(const Device& device, const std::string& platform) {
  if (platform.find_first_not_of("0123456789") == std::string::npos) {
    return platform == std::to_string(device.platform_index);
  }
  const std::string names = lower_case(device.platform_name + '\n' + device.platform_vendor);
  return names.find(lower_case(platform)) != std::string::npos;
}

void require_device(const std::vector<Device>& all, const DeviceRef& ref, std::string_view key) {
  if (std::ranges::any_of(all, [&](const Device& device) { return device.identity.is(ref); })) return;
  throw UsageError(
      fmt::format("{}: there is no device {}. The highest index is {}; `sluice devices` lists them", key,
                  to_text(ref), all.size() - 1));
}

}  // namespace

std::vector<Device> find_devices(const DeviceSettings& settings) {
  const std::string library = settings.loader.value_or("libOpenCL.so.1");
  std::vector<Device> devices;
  try {
    devices = load_devices(library);
  } catch (const std::runtime_error& error) {
    throw NoDeviceError(fmt::format("no OpenCL device from {}: {}\n{}", printable(library),
                                    printable(error.what()), install_advice));
  }
  std::ranges::stable_sort(devices, {}, [](const Device& device) {
    return std::tuple(!device.is_gpu, !device.identity.pci_address, device.identity.pci_address);
  });
  for (std::size_t index = 0; index < devices.size(); ++index) devices[index].identity.index = index;
  return devices;
}

std::vector<Device> select_devices(const std::vector<Device>& all, const DeviceSettings& settings,
                                   const Log& log) {
  for (const DeviceRef& ref : settings.selected) require_device(all, ref, "devices");
  for (const GpuEntry& entry : settings.entries) {
    if (entry.enabled) require_device(all, entry.device, "\"index\" in \"gpus\"");
  }

  std::vector<Device> chosen = all;
  if (settings.platform) {
    std::erase_if(chosen, [&](const Device& device) { return !is_on_platform(device, *settings.platform); });
    if (chosen.empty()) {
      throw UsageError(
          fmt::format("opencl-platform: no platform with a device matches \"{}\"; `sluice devices` "
                      "lists them",
                      printable(*settings.platform)));
    }
  }
  if (!settings.selected.empty()) {
    std::erase_if(chosen, [&](const Device& device) {
      return std::ranges::none_of(settings.selected,
                                  [&](const auto& ref) { return device.identity.is(ref); });
    });
  }
  std::erase_if(chosen, [&](const Device& device) {
    if (!device.unusable.empty())
      log.warning("{}: {} cannot mine: {}", device.label(), device.name, device.unusable);
    return !device.unusable.empty();
  });
  if (settings.selected.empty() && !chosen.empty()) {
    if (chosen.front().is_gpu) {
      std::erase_if(chosen, [](const Device& device) { return !device.is_gpu; });
    } else {
      log.warning("no GPU was found, so the CPU's OpenCL devices stand in for one. That is slow");
    }
  }
  std::erase_if(chosen, [&](const Device& device) {
    return std::ranges::none_of(algorithms(), [&](const Algorithm& algorithm) {
      return settings.is_enabled(device.identity, algorithm);
    });
  });
  if (chosen.empty()) {
    throw NoDeviceError(
        "no device is left to mine: each is disabled, not selected or not usable. "
        "`sluice devices` lists them");
  }
  return chosen;
}

}  // namespace sluice::opencl
