#include "backend/opencl/driver/device.h"

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <map>
#include "base/text.h"
#include "platform/files.h"
#include "platform/folders.h"

namespace sluice::opencl {
namespace {

// Vendors' queries, which older headers lack.
constexpr cl_device_info pci_bus_info_khr = 0x410F;
constexpr cl_device_info topology_amd = 0x4037;
constexpr cl_device_info board_name_amd = 0x4038;
constexpr cl_device_info compute_capability_major_nv = 0x4000;
constexpr cl_device_info pci_bus_nv = 0x4008;
constexpr cl_device_info pci_slot_nv = 0x4009;
constexpr cl_device_info pci_domain_nv = 0x400A;

constexpr std::string_view pci_folder = "/sys/bus/pci/devices";

std::string pci_attribute(const std::string& address, const char* name) {
  return std::string(trim(read_file(system_path(pci_folder) / address / name).value_or("")));
}

// AMD's query names no domain, so the bus is asked. No address is better than another GPU's.
std::optional<std::string> with_amd_domain(const std::string& rest) {
  std::vector<std::string> found;
  for (const std::filesystem::path& path : list_folder(system_path(pci_folder))) {
    const std::string address = path.filename().string();
    const bool is_amd_gpu = pci_attribute(address, "vendor") == "0x1002";
    if (address.ends_with(rest) && is_amd_gpu) found.push_back(address);
  }
  if (found.size() == 1) return found.front();
  return found.empty() && rest != ":00:00.0" ? std::optional("0000" + rest) : std::nullopt;
}

class Inspector {
 public:
  Inspector(const Api& api, cl_device_id id) : api_(api), id_(id), extensions_(text(CL_DEVICE_EXTENSIONS)) {}

  std::string text(cl_device_info key) const {
    return std::string(trim(query_text(api_.clGetDeviceInfo, id_, key)));
  }

  // Zero if the driver does not answer.
  template <class Value>
  Value get(cl_device_info key) const {
    Value value{};
    return api_.clGetDeviceInfo(id_, key, sizeof value, &value, nullptr) == CL_SUCCESS ? value : Value{};
  }

  bool has(std::string_view extension) const { return extensions_.find(extension) != std::string::npos; }

  std::optional<std::string> pci_address() const {
    std::array<cl_uint, 4> parts{};  // Domain, bus, device, function.
    if (has("cl_khr_pci_bus_info")) {
      parts = get<decltype(parts)>(pci_bus_info_khr);
    } else if (has("cl_nv_device_attribute_query")) {
      const auto slot = get<cl_uint>(pci_slot_nv);
      parts = {get<cl_uint>(pci_domain_nv), get<cl_uint>(pci_bus_nv), slot >> 3, slot & 7};
    } else if (has("cl_amd_device_attribute_query")) {
      const auto topology = get<std::array<cl_uchar, 24>>(topology_amd);
      return with_amd_domain(fmt::format(":{:02x}:{:02x}.{:x}", topology[21], topology[22], topology[23]));
    }
    if (parts == decltype(parts){}) return std::nullopt;
    return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", parts[0], parts[1], parts[2], parts[3]);
  }

  // A GPU whose local memory is ordinary RAM counts as a Mali, but Mesa says that of every GPU.
  Architecture architecture() const {
    const std::string vendor = lower_case(text(CL_DEVICE_VENDOR));
    if (vendor.starts_with("amd") || vendor.starts_with("advanced micro")) return Architecture::amd;
    if (vendor.starts_with("nvidia")) return Architecture::nvidia;
    if (vendor.starts_with("intel")) return Architecture::intel;
    if (vendor.starts_with("qualcomm")) return Architecture::adreno;
    return get<cl_uint>(CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL ? Architecture::other : Architecture::mali;
  }

  FastPath fast_path() const {
    if (has("cl_nv_device_attribute_query")) return FastPath::nvidia_ptx;
    return has("cl_amd_media_ops") ? FastPath::amd_gcn : FastPath::none;
  }

  std::string obstacle() const {
    const std::string version = text(CL_DEVICE_VERSION);
    if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1")) {
      return fmt::format("its driver offers only {}, and 1.2 is needed", version);
    }
    if (!get<cl_bool>(CL_DEVICE_AVAILABLE)) return "its driver says that it is not available";
    if (!get<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE)) return "its driver has no kernel compiler";
    if (text(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE" && !has("cles_khr_int64")) {
      return "it has no 64-bit integers (embedded profile)";
    }
    return get<cl_bool>(CL_DEVICE_ENDIAN_LITTLE) ? "" : "it is big-endian";
  }

 private:
  const Api& api_;
  cl_device_id id_;
  std::string extensions_;
};

void inspect(Device& device) {
  const Inspector query(*device.api, device.id);
  device.identity.pci_address = query.pci_address();
  device.name = query.text(CL_DEVICE_NAME);
  if (query.has("cl_amd_device_attribute_query")) {
    const std::string board = query.text(board_name_amd);
    if (!board.empty()) device.name = fmt::format("{} ({})", board, device.name);
  }
  device.vendor = query.text(CL_DEVICE_VENDOR);
  device.version = query.text(CL_DEVICE_VERSION);
  device.driver_version = query.text(CL_DRIVER_VERSION);
  device.c_version = query.text(CL_DEVICE_OPENCL_C_VERSION);
  device.is_gpu = (query.get<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  device.compute_units = std::max(query.get<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS), 1U);
  device.vector_width = query.get<cl_uint>(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT);
  device.max_work_group = std::max<std::size_t>(query.get<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), 1);
  device.memory = query.get<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  // A 32-bit process cannot name a larger buffer, whatever the device allows.
  device.max_buffer =
      std::min<std::uint64_t>(query.get<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), SIZE_MAX / 4);
  device.local_memory = query.get<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE);
  if (device.is_gpu) device.architecture = query.architecture();
  device.shares_host_memory = query.get<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
  if (device.shares_host_memory && device.identity.pci_address) {
    device.memory_set_aside =
        parse_whole(pci_attribute(*device.identity.pci_address, "mem_info_vram_total")).value_or(0);
  }
  device.divides_exactly =
      (query.get<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  // It silently ends a kernel's loops after 65,535 turns in all.
  if (device.name.starts_with("llvmpipe")) device.max_steps = 128;
  device.fast_path = query.fast_path();
  if (device.fast_path == FastPath::nvidia_ptx)
    device.nvidia_generation = query.get<cl_uint>(compute_capability_major_nv);
  device.unusable = query.obstacle();
}

}  // namespace

bool Device::is_layered() const {
  const std::string words = lower_case(name + ' ' + version + ' ' + platform_name);
  return words.find("clvk") != std::string::npos || words.find("zink") != std::string::npos ||
         is_on_direct3d();
}

KernelSettings Device::with_tuning(const KernelSettings& wanted, const Algorithm& algorithm) const {
  const auto found = tuned.find(algorithm.name);
  return found == tuned.end() ? wanted : wanted.over(found->second);
}

std::string Device::label() const {
  return fmt::format("GPU {}", identity.index);
}

std::string Device::summary() const {
  return fmt::format("{}{}, {} compute units, {}, on {}", name,
                     identity.pci_address ? " at " + *identity.pci_address : "", compute_units,
                     format_size(memory), platform_name);
}

std::vector<Device> query_devices(const std::shared_ptr<const Api>& api) {
  cl_uint count = 0;
  check(api->clGetPlatformIDs(0, nullptr, &count), "listing the platforms");
  if (count == 0) throw ClError("listing the platforms", CL_PLATFORM_NOT_FOUND_KHR);
  std::vector<cl_platform_id> platforms(count);
  check(api->clGetPlatformIDs(count, platforms.data(), nullptr), "listing the platforms");

  std::vector<Device> devices;
  for (std::size_t index = 0; index < platforms.size(); ++index) {
    cl_platform_id platform = platforms[index];
    // A platform without a device answers with an error, and must not hide the others.
    if (api->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
    std::vector<cl_device_id> ids(count);
    if (api->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr) != CL_SUCCESS) continue;
    const auto text = [&](cl_platform_info key) { return query_text(api->clGetPlatformInfo, platform, key); };
    std::map<bool, std::size_t> seen;  // Other miners count only the GPUs.
    for (cl_device_id id : ids) {
      Device& device = devices.emplace_back();
      device.api = api;
      device.platform = platform;
      device.id = id;
      device.platform_name = text(CL_PLATFORM_NAME);
      device.platform_version = text(CL_PLATFORM_VERSION);
      device.identity.platform_index = index;
      device.identity.platform_names = device.platform_name + '\n' + text(CL_PLATFORM_VENDOR);
      inspect(device);
      device.identity.index_in_platform = seen[device.is_gpu]++;
    }
  }
  return devices;
}

}  // namespace sluice::opencl
