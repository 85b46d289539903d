#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace sluice {

struct EveryDevice {
  bool operator==(const EveryDevice&) const = default;
};

// As other miners count: within one platform, in its driver's order.
struct PlatformPlace {
  std::string platform;              // An index, part of a name or vendor, or "*" for any.
  std::optional<std::size_t> index;  // Unset: all.

  bool operator==(const PlatformPlace&) const = default;
};

// As nvidia-smi counts: NVIDIA's GPUs alone, in PCI order.
struct NvidiaPlace {
  std::optional<std::size_t> index;  // Unset: all.

  bool operator==(const NvidiaPlace&) const = default;
};

// As SRBMiner counts: AMD's GPUs in PCI order, and then the others.
struct AmdFirstPlace {
  std::size_t index = 0;

  bool operator==(const AmdFirstPlace&) const = default;
};

// A device's index, its PCI address in the form "0000:03:00.0", "all", or its place among its kind.
using DeviceRef =
    std::variant<std::size_t, std::string, EveryDevice, PlatformPlace, NvidiaPlace, AmdFirstPlace>;

std::string to_text(const DeviceRef& ref);
std::string to_text(const std::vector<DeviceRef>& refs);  // "0,2"
bool names_many(const DeviceRef& ref);                    // True for "all", "AMD/all" and the like.

// All the ways in which a user can name one device.
struct DeviceIdentity {
  std::size_t index = 0;
  std::optional<std::string> pci_address;

  std::size_t platform_index = 0;
  std::string platform_names;  // The platform's name and its vendor's.
  std::size_t index_in_platform = 0;
  std::optional<std::size_t> nvidia_index;     // On a machine with no such GPU, every device has one.
  std::optional<std::size_t> amd_first_index;  // Unset where SRBMiner's order is not known.

  bool is(const DeviceRef& ref) const;
  bool is_among(const std::vector<DeviceRef>& refs) const;
  bool is_on(const std::string& platform) const;
};

}  // namespace sluice
