#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>
#include "backend/opencl/driver/device.h"
#include "backend/tuning/search.h"
#include "base/log.h"

namespace sluice {

// The results of `sluice tune`, by device, driver and algorithm, in one file.
class TuningStore {
 public:
  static constexpr unsigned format_version = 1;

  // In the user's cache folder.
  explicit TuningStore(Log log);

  // A file or an entry that cannot be used is only a warning.
  void apply_to(std::vector<opencl::Device>& devices) const;
  std::optional<Trial> find(const opencl::Device& device, const Algorithm& algorithm) const;
  // Keeps all other entries. Throws runtime_error.
  void save(const opencl::Device& device, const Algorithm& algorithm, const Trial& trial) const;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Log log_;
};

// Devices with the same one share their results.
std::string tuning_key(const opencl::Device& device);

}  // namespace sluice
