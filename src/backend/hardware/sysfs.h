// Linux's files about a GPU.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "backend/hardware/reading.h"

namespace sluice {

struct HeatLimits;

// A file's whole content, as a number or without the blanks around it.
std::optional<double> number_in(const std::filesystem::path& path, double scale = 1);
std::string word_in(const std::filesystem::path& path);
bool is_there(const std::filesystem::path& path);

// One line in one write. Tests put a model of the kernel in its place.
std::error_code write_attribute(const std::filesystem::path& path, const std::string& line);
using SysfsWriter = std::function<decltype(write_attribute)>;

class SysfsGpu {
 public:
  SysfsGpu(const std::string& pci_address, SysfsWriter writer);

  const std::filesystem::path& device() const { return device_; }
  // Looked up each time, since its number changes when the driver is loaded again.
  std::filesystem::path hwmon() const;
  // The first of these files that it has, or else the last.
  std::filesystem::path hwmon_file(std::initializer_list<const char*> names) const;

  // What every driver shows in the same way.
  SensorReading read_hwmon() const;
  HeatLimits heat_limits() const;

  // These throw ControlError.
  std::int64_t whole(const std::filesystem::path& path) const;
  void write(const std::filesystem::path& path, const std::string& line) const;
  void write(const std::filesystem::path& path, std::int64_t number) const;

 private:
  HeatLimits temperatures(std::string_view suffix) const;

  std::filesystem::path device_;
  SysfsWriter writer_;
};

}  // namespace sluice
