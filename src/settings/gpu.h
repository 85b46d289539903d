#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "crypto/algorithm.h"
#include "platform/machine.h"
#include "settings/device.h"

namespace sluice {

// How one GPU runs one algorithm. What is unset is automatic.
struct KernelSettings {
  std::optional<std::uint32_t> intensity;      // Hashes in flight, for each thread.
  std::optional<std::uint32_t> worksize;       // Hashes in a work-group.
  std::optional<std::uint32_t> strided_index;  // The layout of scratch memory: 0, 1 or 2.
  std::optional<std::uint32_t> mem_chunk;      // The exponent of layout 2's chunk.
  std::optional<std::uint32_t> threads;
  std::optional<std::uint32_t> vectors;
  std::optional<std::string> kernel;

  std::optional<Seconds> launch_time;
  // In dual mining, the second coin's work-items for each compute unit, in units of 32. Zero turns it off.
  std::optional<std::uint32_t> dual_intensity;

  // These settings, with the unset ones taken from `weaker`.
  KernelSettings over(const KernelSettings& weaker) const;
  bool operator==(const KernelSettings&) const = default;
};

struct PowerLimit {
  std::uint32_t amount = 0;
  bool is_percent = false;  // Of the GPU's default limit. Otherwise watts.

  bool operator==(const PowerLimit&) const = default;
};

// One GPU's temperature limits, overclock and fans. What is unset is automatic, or left to the driver.
struct GpuSettings {
  std::optional<std::uint32_t> duty_cycle;  // The percentage of time that the GPU works.
  std::optional<std::uint32_t> pause_temp;  // Degrees Celsius.
  std::optional<std::uint32_t> resume_temp;
  std::optional<std::string> temp_file;  // In place of the GPU's own sensor.
  std::optional<std::uint32_t> memory_pause_temp;
  std::optional<std::uint32_t> memory_resume_temp;
  std::optional<std::uint32_t> junction_pause_temp;  // For AMD's hot spot.

  std::optional<PowerLimit> power_limit;
  std::optional<std::uint32_t> core_clock;  // Locked, in MHz.
  std::optional<std::uint32_t> memory_clock;
  std::optional<std::int32_t> core_offset;  // MHz, as the driver counts them.
  std::optional<std::int32_t> memory_offset;
  std::optional<std::uint32_t> fan;         // Percent. Never set together with fan_target.
  std::optional<std::uint32_t> fan_target;  // Degrees Celsius to hold.

  GpuSettings over(const GpuSettings& weaker) const;
  // The overclock is the locked clocks and the offsets. The controls are those, the power limit and the fans.
  GpuSettings only_clocks() const;
  GpuSettings without_clocks() const;
  GpuSettings without_controls() const;
  void check() const;  // Throws UsageError.
  bool operator==(const GpuSettings&) const = default;
};

// An entry of "gpus" in a config file.
struct GpuEntry {
  DeviceRef device;
  const Algorithm* algorithm = nullptr;  // Null: for every algorithm.
  bool enabled = true;
  KernelSettings settings;
  GpuSettings gpu;
  bool is_from_flags = false;         // A flag with a value for each GPU made this entry.
  std::optional<std::string> vendor;  // Part of a platform's name or vendor. The entry skips other GPUs.

  bool is_for(const DeviceIdentity& it) const { return it.is(device) && (!vendor || it.is_on(*vendor)); }
  bool operator==(const GpuEntry&) const = default;
};

struct DeviceSettings {
  Defaults defaults = system_defaults();
  std::optional<std::string> loader;    // The OpenCL library's path.
  std::optional<std::string> platform;  // An index, or part of a platform's name or vendor.
  std::vector<DeviceRef> selected;      // Empty: every GPU.
  bool cache = true;                    // Whether compiled programs are kept on disk.
  bool uses_tuning = true;
  bool auto_tunes = true;
  Seconds hang_timeout{30};
  Seconds recheck_time{1800};  // Between self-tests while mining.
  Seconds dataset_stagger{0};  // Between the starts of the GPUs' DAG builds.
  Seconds sensor_time{2};      // Between readings of the sensors.
  // Off the charger, mining pauses at this percentage and below. Zero: never. Unset: 100 on Android.
  std::optional<std::uint32_t> pause_on_battery;
  std::optional<Seconds> when_idle;  // Mining waits until keyboard and mouse have been idle for this long.
  std::vector<GpuEntry> entries;
  // If true, a GPU without an entry does not mine, as in other miners. The entries for the algorithm decide.
  // If the GPU's platform has none, the entries for every algorithm decide, and failing those, all entries.
  bool only_listed = false;
  KernelSettings flags;  // From the command line, for every device.
  GpuSettings gpu_flags;

  // Flags win over entries, an entry for the device over one for all devices, and among equals an entry
  // for the algorithm over one for all algorithms.
  KernelSettings for_device(const DeviceIdentity& device, const Algorithm& algorithm) const;
  // Limits and fan settings are also taken from entries for other algorithms, last of all. Clocks are not.
  GpuSettings for_gpu(const DeviceIdentity& device, const Algorithm& algorithm) const;
  bool is_enabled(const DeviceIdentity& device, const Algorithm& algorithm) const;
  // False if the pair or either half is disabled, or if dual_intensity is zero.
  bool allows_pair(const DeviceIdentity& device, const Algorithm& pair) const;

  bool operator==(const DeviceSettings&) const = default;
};

}  // namespace sluice
