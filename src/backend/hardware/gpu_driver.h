// One GPU, as its maker's driver shows it. Nothing here decides anything.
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

// What can be set, in the order in which it is set. The values are watts, percent and MHz.
enum class Knob { power_limit, fan, manual_clocks, core_clock, memory_clock, core_offset, memory_offset };

struct KnobRange {
  int min = 0;
  int max = 0;
  std::optional<int> standard;  // As the GPU was sold.
};

// The VRAM and the voltage regulators need air, however cool the chip is.
constexpr int lowest_fan_percent = 30;

// What a driver needs to undo a change. Numbers only, since root reads them back from a file.
using OldValues = std::vector<std::int64_t>;

// The temperatures at which mining pauses by default, in degrees Celsius. They follow from the GPU's own
// limits.
struct HeatLimits {
  std::optional<double> core;
  std::optional<double> junction;
  std::optional<double> memory;
};

class ControlError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Nothing was changed.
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
  virtual HeatLimits heat_limits() const { return {}; }

  // It throws for a knob that the GPU lacks, for which the other calls are then never made.
  virtual KnobRange range(Knob) const { throw ControlRefused(not_offered); }
  virtual bool needs_manual_clocks() const { return false; }
  virtual OldValues note(Knob) const { return {}; }
  virtual void set(Knob, int) {}
  virtual std::optional<int> read_back(Knob) const { return std::nullopt; }  // Nothing if it does not tell.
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
