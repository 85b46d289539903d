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
          .kernel = pick(&GpuSettings::kernel),
          .duty_cycle = pick(&GpuSettings::duty_cycle),
          .launch_time = pick(&GpuSettings::launch_time),
          .pause_temp = pick(&GpuSettings::pause_temp),
          .resume_temp = pick(&GpuSettings::resume_temp),
          .temp_file = pick(&GpuSettings::temp_file)};
}

std::string to_text(const DeviceRef& ref) {
  if (const auto* index = std::get_if<std::size_t>(&ref)) return std::to_string(*index);
  if (const auto* address = std::get_if<std::string>(&ref)) return *address;
  return "all";
}

bool DeviceIdentity::is(const DeviceRef& ref) const {
  if (const auto* number = std::get_if<std::size_t>(&ref)) return *number == index;
  if (const auto* address = std::get_if<std::string>(&ref)) return *address == pci_address;
  return true;
}

GpuSettings DeviceSettings::for_device(const DeviceIdentity& device, const Algorithm& algorithm) const {
  GpuSettings merged = flags;
  for (const bool for_every_device : {false, true}) {
    for (const Algorithm* scope : {&algorithm, static_cast<const Algorithm*>(nullptr)}) {
      for (const GpuEntry& entry : entries) {
        if (std::holds_alternative<EveryDevice>(entry.device) != for_every_device) continue;
        if (entry.algorithm == scope && device.is(entry.device)) merged = merged.over(entry.settings);
      }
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
