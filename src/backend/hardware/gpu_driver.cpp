#include "backend/hardware/gpu_driver.h"

#include <utility>

#include "platform/drivers.h"

namespace sluice {
namespace {

// Any other driver with sensors, such as nouveau.
class HwmonGpu : public GpuDriver {
 public:
  explicit HwmonGpu(SysfsGpu gpu) : gpu_(std::move(gpu)) {}

  SensorReading read() override { return gpu_.read_hwmon(); }
  HeatLimits heat_limits() const override { return gpu_.heat_limits(); }

 private:
  SysfsGpu gpu_;
};

}  // namespace

ControlRefused ControlRefused::for_lack_of_rights() {
  return ControlRefused{"only root may do that. Start sluice with sudo, or on Windows as Administrator"};
}

ControlRefused ControlRefused::as_unsupported() {
  return ControlRefused{"this card or its driver does not offer that"};
}

std::unique_ptr<GpuDriver> open_gpu(const std::string& pci_address, SysfsWriter writer) {
  SysfsGpu gpu(pci_address, std::move(writer));
  const std::string driver = word_in(gpu.hwmon() / "name");
  const std::string vendor = word_in(gpu.device() / "vendor");
  if (driver == "amdgpu") return open_amdgpu_gpu(std::move(gpu));
  // An integrated GPU has no hwmon.
  if (driver == "i915" || driver == "xe" || vendor == "0x8086") return open_intel_gpu(std::move(gpu));
  if (is_there(gpu.hwmon())) return std::make_unique<HwmonGpu>(std::move(gpu));
  if (const auto library = open_nvml()) {
    if (auto nvidia = open_nvidia_gpu(*library, pci_address)) return nvidia;
  }
  const auto library = open_adl();
  return library ? open_adl_gpu(*library, pci_address) : nullptr;
}

}  // namespace sluice
