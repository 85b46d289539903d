#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/clock.h"
#include "crypto/algorithm.h"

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

  // These settings, with the unset ones taken from `weaker`.
  KernelSettings over(const KernelSettings& weaker) const;
  bool operator==(const KernelSettings&) const = default;
};

// How one card is cared for. What is unset is automatic.
struct CardSettings {
  std::optional<std::uint32_t> duty_cycle;  // The percentage of time that the GPU works.
  std::optional<std::uint32_t> pause_temp;  // Degrees Celsius.
  std::optional<std::uint32_t> resume_temp;
  std::optional<std::string> temp_file;  // In place of the GPU's own sensor.

  CardSettings over(const CardSettings& weaker) const;
  void check() const;  // Throws UsageError.
  bool operator==(const CardSettings&) const = default;
};

struct EveryDevice {
  bool operator==(const EveryDevice&) const = default;
};

// As other miners count: within one platform, in its driver's order.
struct PlatformPlace {
  std::string platform;              // An index, part of a name or vendor, or "*" for any.
  std::optional<std::size_t> index;  // Unset: all.

  bool operator==(const PlatformPlace&) const = default;
};

// A device's index, its PCI address in the form "0000:03:00.0", "all", or its place in a platform.
using DeviceRef = std::variant<std::size_t, std::string, EveryDevice, PlatformPlace>;

std::string to_text(const DeviceRef& ref);

struct DeviceIdentity {
  std::size_t index = 0;
  std::optional<std::string> pci_address;

  std::size_t platform_index = 0;
  std::string platform_names;  // With the vendor's.
  std::size_t index_in_platform = 0;

  bool is(const DeviceRef& ref) const;
  bool is_on(const std::string& platform) const;
};

// An entry of "gpus" in a config file.
struct GpuEntry {
  DeviceRef device;
  const Algorithm* algorithm = nullptr;  // Null: for every algorithm.
  bool enabled = true;
  KernelSettings settings;
  CardSettings card;

  bool operator==(const GpuEntry&) const = default;
};

struct DeviceSettings {
  std::optional<std::string> loader;    // The OpenCL library's path.
  std::optional<std::string> platform;  // An index, or part of a platform's name or vendor.
  std::vector<DeviceRef> selected;      // Empty: every GPU.
  bool cache = true;                    // Whether compiled programs are kept on disk.
  bool uses_tuning = true;
  Seconds hang_timeout{30};
  Seconds recheck_time{1800};  // Between known answers.
  Seconds dataset_stagger{0};  // Between the cards' builds.
  Seconds sensor_time{2};      // Between readings.
  // Off the charger, mining pauses at this percentage and below. Zero: never. Unset: 100 on Android.
  std::optional<std::uint32_t> pause_on_battery;
  std::vector<GpuEntry> entries;
  // As in other miners, a GPU without an entry does not mine. Entries for the algorithm decide, or if its
  // platform has none, those for every algorithm, or else any.
  bool only_listed = false;
  KernelSettings flags;  // From the command line, for every device.
  CardSettings card_flags;

  // Flags win over entries, an entry for the device over one for all devices, and among equals an entry
  // for the algorithm over one for all algorithms.
  KernelSettings for_device(const DeviceIdentity& device, const Algorithm& algorithm) const;
  CardSettings for_card(const DeviceIdentity& device, const Algorithm& algorithm) const;
  bool is_enabled(const DeviceIdentity& device, const Algorithm& algorithm) const;

  bool operator==(const DeviceSettings&) const = default;
};

}  // namespace sluice
