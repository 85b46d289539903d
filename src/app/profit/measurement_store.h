#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "app/profit/workload.h"
#include "base/log.h"

namespace sluice {

// A measurement holds only as long as none of these changes.
struct MeasurementKey {
  std::string gpu;       // Its place in the machine, and its model.
  std::string workload;  // The algorithm and the size of its DAG, which several coins may share.
  std::string setup;     // The driver, the overclock and the kernel settings.

  auto operator<=>(const MeasurementKey&) const = default;
};

MeasurementKey measurement_key(const opencl::Device& device, const Workload& workload,
                               const DeviceSettings& settings);

using Measurements = std::map<MeasurementKey, Measurement>;

// The hashrates and watts that were measured before, in hashrates.json in the user's cache folder. All of it
// can be measured again, so any trouble with the file is only a warning.
class MeasurementStore {
 public:
  static constexpr unsigned format_version = 1;

  explicit MeasurementStore(Log log);

  Measurements load() const;
  // Keeps the entries of other keys.
  void save(const Measurements& fresh) const;

 private:
  std::filesystem::path path_;
  Log log_;
};

}  // namespace sluice
