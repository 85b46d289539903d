#include "app/app.h"

#include <cerrno>
#include <system_error>

#include <algorithm>
#include "backend/opencl/driver/discovery.h"
#include "backend/opencl/search/plan.h"
#include "backend/tuning/store.h"

namespace sluice {

std::vector<const Algorithm*> App::chosen_algorithms(const std::vector<opencl::Device>& devices) const {
  if (config().algorithm) return {config().algorithm};
  std::vector<const Algorithm*> all;
  const bool has_card = std::ranges::any_of(
      devices, [](const opencl::Device& it) { return it.is_gpu && !it.shares_host_memory; });
  for (const Algorithm& algorithm : algorithms()) {
    if (algorithm.table_memory && !has_card) {
      log.info("{0} is left out, since it needs a graphics card; -a {0} tries it anyway", algorithm.name);
    } else if (std::ranges::any_of(devices, [&](const auto& it) {
                 return config().devices.is_enabled(it.identity, algorithm);
               })) {
      all.push_back(&algorithm);
    }
  }
  return all;
}

std::vector<opencl::Device> App::open_devices() const {
  auto devices = opencl::select_devices(opencl::find_devices(config().devices, log), config().devices, log);
  for (const opencl::Device& device : devices) log.info("{}: {}", device.label(), device.summary());
  if (config().devices.uses_tuning) TuningStore(log).apply_to(devices);
  return devices;
}

std::vector<opencl::Device> App::devices_for(const Algorithm& algorithm,
                                             std::vector<opencl::Device> devices) const {
  const DeviceSettings& settings = config().devices;
  std::erase_if(devices,
                [&](const opencl::Device& it) { return !settings.is_enabled(it.identity, algorithm); });
  if (devices.empty()) throw NoDeviceError(fmt::format("every device is disabled for {}", algorithm.name));
  for (const opencl::Device& device : devices) {
    try {
      settings.for_card(device.identity, algorithm).check();
      opencl::make_plan(device, algorithm, settings.for_device(device.identity, algorithm), Log());
    } catch (const NoDeviceError&) {
      // Its worker reports a device that is too small, and the others go on.
    }
  }
  return devices;
}

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the result");
  }
}

}  // namespace sluice
