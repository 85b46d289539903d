// The interface to a vendor's driver, for one GPU's sensors and controls. GpuControl decides what is set.
#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "backend/hardware/reading.h"
#include "platform/drivers.h"

namespace sluice {

// A knob is one setting of a GPU. Knobs are set in this order, and undone in reverse. Their values are in
// watts, percent and MHz.
enum class Knob { power_limit, fan, manual_clocks, core_clock, memory_clock, core_offset, memory_offset };

struct KnobRange {
  int min = 0;
  int max = 0;
  std::optional<int> factory_default;
};

// The VRAM and the voltage regulators need air, however cool the chip is.
constexpr int lowest_fan_percent = 30;

// What a driver needs to undo a change. Numbers only, since root reads them back from a file.
using OldValues = std::vector<std::int64_t>;

// In degrees Celsius.
struct SensorTemperatures {
  std::optional<double> core;
  std::optional<double> junction;
  std::optional<double> memory;
};

class ControlError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A ControlError after which the GPU is known to be unchanged.
class ControlRefused : public ControlError {
 public:
  using ControlError::ControlError;
};

constexpr const char* needs_root =
    "only root may do that. Start sluice with sudo, or on Windows as Administrator";
constexpr const char* not_offered = "this GPU or its driver does not support it";

// One thread may read while another sets. The calls that take a knob throw ControlError.
class GpuDriver {
 public:
  virtual ~GpuDriver() = default;

  virtual SensorReading read() = 0;
  // Where mining pauses by default, as far as that follows from the GPU's own limits.
  virtual SensorTemperatures pause_temperatures() const { return {}; }

  // Throws for a knob that the GPU lacks. The calls below are never made for such a knob.
  virtual KnobRange range(Knob) const { throw ControlRefused(not_offered); }
  virtual bool needs_manual_clocks() const { return false; }
  virtual OldValues read_old_values(Knob) const { return {}; }
  virtual void set(Knob, int) {}
  virtual std::optional<int> read_back(Knob) const { return std::nullopt; }  // Nothing if unknown.
  virtual void undo(Knob, const OldValues&) {}
  // For when the old values are lost: the driver controls the fans and the clocks again.
  virtual void release_fans_and_clocks() {}
};

inline std::optional<int> rounded(std::optional<double> number) {
  return number ? std::optional(static_cast<int>(std::lround(*number))) : std::nullopt;
}

// Writes one line to a file under /sys. Tests put a model of the kernel in its place.
std::error_code write_attribute(const std::filesystem::path& path, const std::string& line);
using SysfsWriter = std::function<decltype(write_attribute)>;

// Null while no driver answers for the GPU at this address, as in "0000:03:00.0".
std::unique_ptr<GpuDriver> open_gpu(const std::string& pci_address, SysfsWriter writer = write_attribute);

// The vendors' parts of `open_gpu`.
std::unique_ptr<GpuDriver> open_nvidia_gpu(Library nvml, const std::string& pci_address);
std::unique_ptr<GpuDriver> open_adl_gpu(Library adl, const std::string& pci_address);

}  // namespace sluice
