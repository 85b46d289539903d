#include "backend/hardware/sensors.h"

#include <fstream>
#include "platform/drivers.h"
#include "platform/folders.h"

namespace sluice {
namespace {

// Each call of NVML returns zero for success.
Sensor nvml_sensor(const std::string& pci_address) {
  const std::optional<Library> library = open_nvml();
  if (!library) return nullptr;
  const auto call = [library](const char* name, auto... arguments) {
    const auto function = library->function<int(decltype(arguments)...)>(name);
    return function && function(arguments...) == 0;
  };
  void* card = nullptr;
  if (!call("nvmlInit_v2") || !call("nvmlDeviceGetHandleByPciBusId_v2", pci_address.c_str(), &card))
    return nullptr;
  return [call, card] {
    Reading reading;
    unsigned value = 0;
    if (call("nvmlDeviceGetTemperature", card, 0, &value)) reading.celsius = value;
    if (call("nvmlDeviceGetPowerUsage", card, &value)) reading.watts = value / 1e3;
    if (call("nvmlDeviceGetFanSpeed", card, &value)) reading.fan_percent = value;
    return reading;
  };
}

Reading read_hwmon(const std::string& pci_address) {
  const auto folders = list_folder(system_path("/sys/bus/pci/devices/" + pci_address + "/hwmon"));
  if (folders.empty()) return {};
  const auto read = [&](const char* name, double scale) { return number_in(folders.front() / name, scale); };
  const auto average_power = read("power1_average", 1e-6);
  return {.celsius = read("temp1_input", 1e-3),
          .watts = average_power ? average_power : read("power1_input", 1e-6),
          .fan_percent = read("pwm1", 100.0 / 255),
          .fan_rpm = read("fan1_input", 1)};
}

}  // namespace

Sensor sensor_at(const std::string& pci_address, bool is_nvidia) {
  if (Sensor nvml = is_nvidia ? nvml_sensor(pci_address) : nullptr) return nvml;
  return [pci_address] { return read_hwmon(pci_address); };
}

std::optional<double> number_in(const std::filesystem::path& path, double scale) {
  double number = 0;
  return std::ifstream(path) >> number ? std::optional(number * scale) : std::nullopt;
}

}  // namespace sluice
