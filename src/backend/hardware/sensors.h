#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace sluice {

// What is unset is unknown.
struct Reading {
  std::optional<double> celsius;
  std::optional<double> watts;
  std::optional<double> fan_percent;
  std::optional<double> fan_rpm;
};

using Sensor = std::function<Reading()>;

// NVML for an NVIDIA card, or else hwmon.
Sensor sensor_at(const std::string& pci_address, bool is_nvidia);

// A number that is a file's whole content, as in /sys.
std::optional<double> number_in(const std::filesystem::path& path, double scale = 1);

}  // namespace sluice
