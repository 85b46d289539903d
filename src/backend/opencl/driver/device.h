#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>
#include "backend/opencl/driver/api.h"
#include "settings/gpu.h"

namespace sluice::opencl {

// The instructions that a device's compiler offers beyond OpenCL C 1.2.
enum class FastPath { none, nvidia_ptx, amd_gcn };

// The design of a GPU, whichever driver serves it. The default kernels go by this.
enum class Architecture { other, mali, adreno, nvidia, amd, intel };

struct Device {
  std::shared_ptr<const Api> api;
  cl_platform_id platform = nullptr;
  cl_device_id id = nullptr;
  DeviceIdentity identity;

  std::string platform_name;
  std::string platform_version;
  std::string name;
  std::string vendor;
  std::string version;
  std::string driver_version;
  std::string c_version;

  bool is_gpu = false;
  Architecture architecture = Architecture::other;
  std::uint32_t compute_units = 1;
  std::uint32_t vector_width = 1;  // That it prefers for 32-bit integers.
  std::size_t max_work_group = 1;
  std::uint32_t max_steps = UINT32_MAX;  // In one launch.
  std::uint64_t memory = 0;
  std::uint64_t max_buffer = 0;
  std::uint64_t local_memory = 0;
  bool shares_host_memory = false;
  std::uint64_t memory_set_aside = 0;  // Of shared memory, what the firmware keeps from the host for it.
  bool divides_exactly = false;        // Whether float division can be correctly rounded.
  FastPath fast_path = FastPath::none;
  std::uint32_t nvidia_generation = 0;  // The first number of its compute capability: 8 from Ampere on.
  // By algorithm: what `sluice tune` found, in place of the automatic values.
  std::map<std::string, KernelSettings, std::less<>> tuned;
  // By algorithm: the power limit and core clock that `sluice tune --efficiency` found.
  std::map<std::string, GpuSettings, std::less<>> power_points;
  std::string unusable;  // Why it cannot mine; empty if it can.

  bool has_on_chip_memory() const { return is_gpu && architecture != Architecture::mali; }
  bool is_layered() const;  // On top of Vulkan or Direct3D, where it is slower than on its vendor's driver.
  bool is_on_direct3d() const { return platform_name == "OpenCLOn12"; }
  // These settings, with the unset ones taken from its tuning.
  KernelSettings with_tuning(const KernelSettings& wanted, const Algorithm& algorithm) const;
  // For a kernel that would spill an Arc GPU's usual 128 registers. Only Intel's own driver has the option.
  std::string_view option_for_more_registers() const {
    return vendor.starts_with("Intel(R)") && is_gpu && !shares_host_memory ? " -cl-intel-256-GRF-per-thread"
                                                                           : "";
  }
  std::string label() const;  // "GPU 0"
  std::string summary() const;
};

// Every device of every platform, not yet numbered. Throws ClError if there is no platform.
std::vector<Device> query_devices(const std::shared_ptr<const Api>& api);

}  // namespace sluice::opencl
