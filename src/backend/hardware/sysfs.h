// Linux's files about a GPU.
#pragma once

#include <initializer_list>
#include <string_view>

#include "backend/hardware/gpu_driver.h"

namespace sluice {

// A file's content, as a number times `scale`, or as text without the white space around it.
std::optional<double> read_number(const std::filesystem::path& path, double scale = 1);
std::string read_trimmed(const std::filesystem::path& path);
bool path_exists(const std::filesystem::path& path);

// Reads the sensors that every Linux driver shows in the same way. AMD's and Intel's classes add control.
class SysfsGpu : public GpuDriver {
 public:
  SysfsGpu(const std::string& pci_address, SysfsWriter writer);

  SensorReading read() override;
  SensorTemperatures pause_temperatures() const override;

  const std::filesystem::path& device() const { return device_; }
  // The folder is looked up each time, since its number changes when the driver is loaded again.
  std::filesystem::path hwmon() const;

 protected:
  // The first of these files that exists, or else the last.
  std::filesystem::path hwmon_file(std::initializer_list<const char*> names) const;

  // These throw ControlError.
  std::int64_t read_integer(const std::filesystem::path& path) const;
  void write(const std::filesystem::path& path, const std::string& line) const;
  void write(const std::filesystem::path& path, std::int64_t number) const {
    write(path, std::to_string(number));
  }

 private:
  SensorTemperatures temperatures(std::string_view suffix) const;

  std::filesystem::path device_;
  SysfsWriter writer_;
};

std::unique_ptr<GpuDriver> open_amdgpu_gpu(const std::string& pci_address, SysfsWriter writer);
std::unique_ptr<GpuDriver> open_intel_gpu(const std::string& pci_address, SysfsWriter writer);

}  // namespace sluice
