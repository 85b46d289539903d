// SHIM_DEVICES=NAME,...  the devices play these parts in turn, with the limits that such devices report.
//                        part_named() lists them
// SHIM_FAULTS=FOLDER     while a file "narrow" is there, a new kernel takes work-groups of 8 at most
#include <CL/cl_ext.h>
#include <algorithm>
#include <array>
#include <cstring>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>
#include "shim.h"

namespace {

constexpr cl_ulong mebibyte = 1 << 20;
constexpr cl_uint made_up_pci_domain = 0xfa4e;  // So that no test reaches a real GPU's controls.

struct Part {
  std::string_view key;
  std::string name, vendor, version, extensions;
  cl_uint compute_units;
  std::size_t max_work_group;
  cl_ulong memory, max_buffer, local_memory;
  cl_device_local_mem_type local_memory_type = CL_LOCAL;
  cl_bool is_phone = CL_FALSE;
  cl_uint capability = 0;  // NVIDIA's, times ten.
};

Part radeon(std::string_view key, const char* chip, cl_uint units, cl_ulong mebibytes) {
  return {key,
          chip,
          "Advanced Micro Devices, Inc.",
          "OpenCL 2.0",
          "cl_amd_media_ops cl_amd_media_ops2 cl_amd_device_attribute_query cl_khr_fp64",
          units,
          256,
          mebibytes * mebibyte,
          mebibytes * 85 / 100 * mebibyte,
          64 << 10};
}

Part nvidia(std::string_view key, cl_uint capability, cl_uint units, cl_ulong mebibytes) {
  return {key,
          "NVIDIA " + std::string(key),
          "NVIDIA Corporation",
          "OpenCL 3.0 CUDA",
          "cl_nv_device_attribute_query cl_khr_fp64",
          units,
          1024,
          mebibytes * mebibyte,
          mebibytes / 4 * mebibyte,
          48 << 10,
          CL_LOCAL,
          CL_FALSE,
          capability};
}

Part arc(std::string_view key, cl_uint units, cl_ulong mebibytes) {
  return {key,
          "Intel " + std::string(key),
          "Intel(R) Corporation",
          "OpenCL 3.0 NEO",
          "cl_khr_pci_bus_info cl_intel_subgroups cl_intel_required_subgroup_size",
          units,
          1024,
          mebibytes * mebibyte,
          4095 * mebibyte,
          64 << 10};
}

const Part& part_named(std::string_view key) {
  static const std::vector<Part> parts{
      {"mali-g52", "Mali-G52 r1p0", "ARM", "OpenCL 2.1 v1.r26p0", "cl_khr_icd cl_arm_core_id", 2, 384,
       3700 * mebibyte, 925 * mebibyte, 32 << 10, CL_GLOBAL, CL_TRUE},
      {"adreno-650", "QUALCOMM Adreno(TM)", "QUALCOMM", "OpenCL 2.0 Adreno(TM) 650", "cl_qcom_ext_host_ptr",
       3, 1024, 3807 * mebibyte, 951 * mebibyte, 32 << 10, CL_LOCAL, CL_TRUE},
      // With an address and no fast path, which PoCL could not build.
      {"pci-card", "A card", "Nobody", "OpenCL 1.2", "cl_khr_pci_bus_info", 1, 256, 1024 * mebibyte,
       256 * mebibyte, 32 << 10, CL_GLOBAL},
      // As Mesa's Rusticl reports them, which calls all local memory global.
      {"rx-6800-mesa", "AMD Radeon RX 6800 (radeonsi, navi21, ACO)", "AMD", "OpenCL 3.0", "cl_khr_icd", 60,
       1024, 16368 * mebibyte, 2047 * mebibyte, 64 << 10, CL_GLOBAL},
      radeon("rx-580", "gfx803", 36, 8192),
      radeon("rx-6800", "gfx1030", 30, 16368),
      radeon("rx-7900", "gfx1100", 48, 24560),
      radeon("rx-9070", "gfx1201", 32, 16304),
      nvidia("gtx-1080", 61, 20, 8192),
      nvidia("rtx-2080", 75, 46, 8192),
      nvidia("rtx-3080", 86, 68, 10240),
      nvidia("rtx-4090", 89, 128, 24564),
      nvidia("h100", 90, 132, 81079),
      nvidia("rtx-5090", 120, 170, 32607),
      arc("arc-a770", 512, 15473),
      arc("arc-b580", 160, 11605)};
  for (const Part& part : parts) {
    if (part.key == key) return part;
  }
  throw std::invalid_argument("SHIM_DEVICES names no part");
}

// Null for a device that plays none.
const Part* part_of(cl_device_id device) {
  std::istringstream keys(shim::setting("SHIM_DEVICES").value_or(""));
  std::size_t number = 0;
  for (std::string key; std::getline(keys, key, ','); ++number) {
    if (number == shim::number_of(device)) return &part_named(key);
  }
  return nullptr;
}

cl_int give(const void* data, size_t bytes, size_t room, void* value, size_t* size_out) {
  if (size_out) *size_out = bytes;
  if (value && room < bytes) return CL_INVALID_VALUE;
  if (value) std::memcpy(value, data, bytes);
  return CL_SUCCESS;
}

}  // namespace

std::size_t shim::number_of(cl_device_id device) {
  std::array<cl_platform_id, 4> platforms{};
  std::array<cl_device_id, 16> devices{};
  REAL(clGetPlatformIDs)(platforms.size(), platforms.data(), nullptr);
  REAL(clGetDeviceIDs)(platforms[0], CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
  return std::ranges::find(devices, device) - devices.begin();
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t room, void* value, size_t* size_out) {
  const Part* const part = part_of(device);
  if (!part) return REAL(clGetDeviceInfo)(device, key, room, value, size_out);
  const auto number = [&](auto content) { return give(&content, sizeof content, room, value, size_out); };
  const auto text = [&](const std::string& it) {
    return give(it.c_str(), it.size() + 1, room, value, size_out);
  };
  std::array<cl_uchar, 24> topology{};
  const auto bus = static_cast<cl_uint>(3 + shim::number_of(device));
  topology[21] = static_cast<cl_uchar>(bus);
  switch (key) {
    // clang-format off
    case CL_DEVICE_NAME: return text(part->name);
    case CL_DEVICE_VENDOR: return text(part->vendor);
    case CL_DEVICE_VERSION: return text(part->version);
    case CL_DEVICE_EXTENSIONS: return text(part->extensions);
    case CL_DEVICE_TYPE: return number(cl_device_type{CL_DEVICE_TYPE_GPU});
    case CL_DEVICE_MAX_COMPUTE_UNITS: return number(part->compute_units);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return number(part->max_work_group);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return number(part->memory);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return number(part->max_buffer);
    case CL_DEVICE_LOCAL_MEM_SIZE: return number(part->local_memory);
    case CL_DEVICE_LOCAL_MEM_TYPE: return number(part->local_memory_type);
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return number(part->is_phone);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT: return number(cl_uint{part->vendor == "ARM" ? 4U : 1U});
    case CL_DEVICE_SINGLE_FP_CONFIG: return number(cl_device_fp_config{CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN});
    case CL_DEVICE_TOPOLOGY_AMD: return number(topology);
    case CL_DEVICE_PCI_BUS_INFO_KHR: return number(std::array<cl_uint, 4>{made_up_pci_domain, bus});
    case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV: return number(part->capability / 10);
    case CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV: return number(part->capability % 10);
    default: return REAL(clGetDeviceInfo)(device, key, room, value, size_out);
      // clang-format on
  }
}

// On a phone, a kernel that uses many registers gets a third of the device's limit.
cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info key,
                                size_t room, void* value, size_t* size_out) {
  if (const size_t narrow = 8; key == CL_KERNEL_WORK_GROUP_SIZE && shim::has_fault("narrow"))
    return give(&narrow, sizeof narrow, room, value, size_out);
  const Part* const part = part_of(device);
  if (!part || key != CL_KERNEL_WORK_GROUP_SIZE)
    return REAL(clGetKernelWorkGroupInfo)(kernel, device, key, room, value, size_out);
  cl_ulong local_memory = 0;
  REAL(clGetKernelWorkGroupInfo)
  (kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_memory, &local_memory, nullptr);
  if (local_memory > part->local_memory) return CL_OUT_OF_RESOURCES;
  const size_t limit = part->max_work_group / (part->is_phone ? 3 : 1);
  return give(&limit, sizeof limit, room, value, size_out);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host, cl_int* status) {
  if (const Part* part = part_of(shim::device_of(context)); part && bytes > part->max_buffer) {
    *status = CL_INVALID_BUFFER_SIZE;
    return nullptr;
  }
  // No kernel runs on them, and the host may have less memory than the part.
  if (shim::setting("SHIM_DUMP")) bytes = std::min<size_t>(bytes, 256 * mebibyte);
  return REAL(clCreateBuffer)(context, flags, bytes, host, status);
}
