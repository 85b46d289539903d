#include "settings/gpu.h"

namespace sluice {

GpuSettings GpuSettings::over(const GpuSettings& weaker) const {
  const auto pick = [&](auto member) { return this->*member ? this->*member : weaker.*member; };
  return {.intensity = pick(&GpuSettings::intensity),
          .worksize = pick(&GpuSettings::worksize),
          .strided_index = pick(&GpuSettings::strided_index),
          .mem_chunk = pick(&GpuSettings::mem_chunk),
          .threads = pick(&GpuSettings::threads),
          .vectors = pick(&GpuSettings::vectors),
          .kernel = pick(&GpuSettings::kernel)};
}

std::string to_text(const DeviceRef& ref) {
  const auto* index = std::get_if<std::size_t>(&ref);
  return index ? std::to_string(*index) : std::get<std::string>(ref);
}

bool DeviceIdentity::is(const DeviceRef& ref) const {
  const auto* number = std::get_if<std::size_t>(&ref);
  return number ? *number == index : std::get<std::string>(ref) == pci_address;
}

GpuSettings DeviceSettings::for_device(const DeviceIdentity& device, const Algorithm& algorithm) const {
  GpuSettings merged = flags;
  for (const Algorithm* scope : {&algorithm, static_cast<const Algorithm*>(nullptr)}) {
    for (const GpuEntry& entry : entries) {
      if (entry.algorithm == scope && device.is(entry.device)) merged = merged.over(entry.settings);
    }
  }
  return merged;
}

bool DeviceSettings::is_enabled(const DeviceIdentity& device, const Algorithm& algorithm) const {
  for (const GpuEntry& entry : entries) {
    const bool applies = device.is(entry.device) && (!entry.algorithm || entry.algorithm == &algorithm);
    if (applies && !entry.enabled) return false;
  }
  return true;
}

}  // namespace sluice
