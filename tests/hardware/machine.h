// A made-up machine in a temporary folder, with one GPU of any generation.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "backend/hardware/gpu_driver.h"
#include "support/recorded_log.h"
#include "support/temporary_folder.h"

namespace sluice::test {

class Machine : public testing::Test {
 public:
  Machine();
  ~Machine() override;

 protected:
  using Files = std::map<std::string, std::string>;
  static constexpr const char* address = "fa4e:03:00.0";
  static constexpr const char* device = "sys/bus/pci/devices/fa4e:03:00.0/";
  static constexpr const char* hwmon = "sys/bus/pci/devices/fa4e:03:00.0/hwmon/hwmon7/";
  static constexpr const char* nvml = "nvml/fa4e-03-00.0/";

  void put(const std::string& folder, const Files& files) const;
  std::string get(const std::string& folder, const std::string& name) const;
  void remove(const std::string& folder, const std::string& name) const;
  Files everything() const;
  Files gpu_state() const;  // Without the miner's own files.
  void reset_to(const Files& files) const;

  // geforce, old-geforce, polaris, rdna1 to rdna4, i915 or xe.
  void install(const std::string& gpu);
  std::shared_ptr<GpuDriver> open();

  RecordedLog log;
  std::error_code write_error;  // What the kernel answers to every write.
  static std::function<void()>& on_change();

 private:
  std::error_code write_as_kernel(const std::filesystem::path& path, const std::string& line) const;

  std::string stock_clocks_;
  TemporaryFolder folder_;
  const std::filesystem::path root_ = folder_.path();
};

}  // namespace sluice::test
