#include "backend/hardware/sysfs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <utility>

#include "base/text.h"
#include "platform/files.h"
#include "platform/folders.h"

namespace sluice {

namespace fs = std::filesystem;

std::optional<double> read_number(const fs::path& path, double scale) {
  double number = 0;
  return std::ifstream(path) >> number ? std::optional(number * scale) : std::nullopt;
}

std::string read_trimmed(const fs::path& path) {
  return std::string(trim(read_file(path).value_or("")));
}

bool path_exists(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

std::error_code write_attribute(const fs::path& path, const std::string& line) {
  if (!path_exists(path)) return std::make_error_code(std::errc::no_such_file_or_directory);
  std::FILE* const file = std::fopen(path.string().c_str(), "w");
  if (file) std::fputs((line + '\n').c_str(), file);
  // The buffer goes out at the close, which therefore has the driver's verdict.
  return {file && std::fclose(file) == 0 ? 0 : errno, std::generic_category()};
}

SysfsGpu::SysfsGpu(const std::string& pci_address, SysfsWriter writer)
    : device_(system_path("/sys/bus/pci/devices/" + pci_address)), writer_(std::move(writer)) {}

fs::path SysfsGpu::hwmon() const {
  for (const fs::path& folder : list_folder(device_ / "hwmon")) {
    if (!read_trimmed(folder / "name").starts_with("i915_gt")) return folder;
  }
  return device_ / "hwmon/none";
}

fs::path SysfsGpu::hwmon_file(std::initializer_list<const char*> names) const {
  const fs::path folder = hwmon();
  for (const char* name : names) {
    if (path_exists(folder / name)) return folder / name;
  }
  return folder / *std::rbegin(names);
}

SensorTemperatures SysfsGpu::temperatures(std::string_view suffix) const {
  const fs::path folder = hwmon();
  SensorTemperatures found;
  for (int sensor = 1; sensor <= 4; ++sensor) {
    const std::string label = read_trimmed(folder / fmt::format("temp{}_label", sensor));
    const auto celsius = read_number(folder / fmt::format("temp{}_{}", sensor, suffix), 1e-3);
    if (label == "junction") found.junction = celsius;
    if (label == "mem" || label == "vram") found.memory = celsius;
    if (label == "edge" || label == "pkg" || (label.empty() && sensor == 1)) found.core = celsius;
  }
  return found;
}

SensorReading SysfsGpu::read() {
  const fs::path folder = hwmon();
  const SensorTemperatures now = temperatures("input");
  const auto average_power = read_number(folder / "power1_average", 1e-6);
  return {.celsius = now.core ? now.core : now.junction,
          .junction_celsius = now.junction,
          .memory_celsius = now.memory,
          .watts = average_power ? average_power : read_number(folder / "power1_input", 1e-6),
          .power_limit = read_number(folder / "power1_cap", 1e-6),
          .fan_percent = read_number(folder / "pwm1", 100.0 / 255),
          .fan_rpm = read_number(folder / "fan1_input"),
          .core_mhz = read_number(folder / "freq1_input", 1e-6),
          .memory_mhz = read_number(folder / "freq2_input", 1e-6),
          .load_percent = read_number(device_ / "gpu_busy_percent")};
}

SensorTemperatures SysfsGpu::pause_temperatures() const {
  const SensorTemperatures crit = temperatures("crit");
  const SensorTemperatures emergency = temperatures("emergency");
  const auto limit = [&](auto sensor, double highest) -> std::optional<double> {
    if (!(crit.*sensor)) return std::nullopt;
    // From Vega on, a Radeon's firmware holds "crit", and "emergency" is just above it. Otherwise the kernel
    // shuts down at "crit".
    const double margin = (emergency.*sensor).value_or(0) - *(crit.*sensor);
    if (margin > 0 && margin <= 10) return *(crit.*sensor) + std::min(3.0, margin - 2);
    return std::min(*(crit.*sensor) - 5, highest);
  };
  return {limit(&SensorTemperatures::core, 90), limit(&SensorTemperatures::junction, 110),
          limit(&SensorTemperatures::memory, 105)};
}

std::int64_t SysfsGpu::read_integer(const fs::path& path) const {
  if (const auto number = read_number(path)) return std::llround(*number);
  if (!path_exists(path)) throw ControlRefused(not_offered);
  throw ControlError(path.string() + " cannot be read");
}

void SysfsGpu::write(const fs::path& path, const std::string& line) const {
  const std::error_code error = writer_(path, line);
  if (error == std::errc::permission_denied) throw ControlRefused(needs_root);
  if (error == std::errc::read_only_file_system) throw ControlRefused("/sys is read-only, as in a container");
  if (error) {
    throw ControlError(
        fmt::format("the driver refuses \"{}\" in {}: {}", line, path.filename().string(), error.message()));
  }
}

std::unique_ptr<GpuDriver> open_gpu(const std::string& pci_address, SysfsWriter writer) {
  auto gpu = std::make_unique<SysfsGpu>(pci_address, writer);
  const std::string driver = read_trimmed(gpu->hwmon() / "name");
  if (driver == "amdgpu") return open_amdgpu_gpu(pci_address, std::move(writer));
  // An integrated GPU has no hwmon.
  if (driver == "i915" || driver == "xe" || read_trimmed(gpu->device() / "vendor") == "0x8086")
    return open_intel_gpu(pci_address, std::move(writer));
  if (path_exists(gpu->hwmon())) return gpu;  // Any other driver with sensors, such as nouveau.
  if (const auto library = open_nvml()) {
    if (auto nvidia = open_nvidia_gpu(*library, pci_address)) return nvidia;
  }
  const auto library = open_adl();
  return library ? open_adl_gpu(*library, pci_address) : nullptr;
}

}  // namespace sluice
