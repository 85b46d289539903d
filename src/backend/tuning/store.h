#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "backend/opencl/driver/device.h"
#include "backend/tuning/search.h"
#include "base/json.h"
#include "base/log.h"

namespace sluice {

// What `sluice tune` and auto-tune have found, in one file. Each `save` keeps all other entries, and throws
// runtime_error.
class TuningStore {
 public:
  static constexpr unsigned format_version = 1;

  // In the user's cache folder.
  explicit TuningStore(Log log);

  // A file or an entry that cannot be used is only a warning.
  void apply_to(std::vector<opencl::Device>& devices) const;
  std::optional<Trial> find(const opencl::Device& device, const Algorithm& algorithm) const;
  void save(const opencl::Device& device, const Algorithm& algorithm, const Trial& trial) const;

  // The variants that have failed, crashed or hung on this kind of GPU and driver.
  std::vector<std::string> unsafe_variants(const opencl::Device& device, const Algorithm& algorithm) const;
  void save_unsafe_variants(const opencl::Device& device, const Algorithm& algorithm,
                            const std::vector<std::string>& variants) const;

  // The power limit and the core clock for this one GPU. With neither, its entry is removed.
  void save_power_point(const opencl::Device& device, const Algorithm& algorithm,
                        const GpuSettings& point) const;

  const std::filesystem::path& path() const { return path_; }

 private:
  // Replaces the entry of `list` that has the members of `key`. With no `values`, it is only removed.
  void replace(std::string_view list, const Json& key, const std::vector<Json::Member>& values) const;

  std::filesystem::path path_;
  Log log_;
};

// Devices with the same one share their results.
std::string tuning_key(const opencl::Device& device);

}  // namespace sluice
