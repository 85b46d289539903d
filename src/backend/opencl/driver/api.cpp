#include "backend/opencl/driver/api.h"

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <vector>

namespace sluice::opencl {
namespace {

// A driver that is made for the ICD loader exports almost nothing by name. Each of its objects starts with a
// pointer to a table of its functions. Empty for any other library.
std::vector<void*> dispatch_table(const std::function<void*(const char*)>& find) {
  constexpr std::size_t opencl_1_2_slots = 108;
  const auto find_extension =
      reinterpret_cast<void*(CL_API_CALL*)(const char*)>(find("clGetExtensionFunctionAddress"));
  if (!find_extension || find("clCreateContext")) return {};
  void* const list_platforms = find_extension("clIcdGetPlatformIDsKHR");
  if (!list_platforms) return {};
  cl_platform_id platform = nullptr;
  const cl_int status = reinterpret_cast<decltype(&clGetPlatformIDs)>(list_platforms)(1, &platform, nullptr);
  if (status != CL_SUCCESS || !platform) throw ClError("listing the platforms", CL_PLATFORM_NOT_FOUND_KHR);
  void* const* const slots = *reinterpret_cast<void* const**>(platform);
  std::vector<void*> table(slots, slots + opencl_1_2_slots);
  table[0] = list_platforms;
  return table;
}

}  // namespace

std::shared_ptr<const Api> resolve_api(const std::function<void*(const char*)>& find) {
  auto api = std::make_shared<Api>();
  const std::vector<void*> table = dispatch_table(find);
#define SLUICE_RESOLVE(name, slot)                                                              \
  api->name = reinterpret_cast<decltype(api->name)>(table.empty() ? find(#name) : table[slot]); \
  if (!api->name) throw std::runtime_error("it lacks " #name ", so it is no OpenCL 1.2 library");
  SLUICE_OPENCL_FUNCTIONS(SLUICE_RESOLVE)
#undef SLUICE_RESOLVE
  return api;
}

ClError::ClError(std::string_view what, cl_int code)
    : std::runtime_error(fmt::format("{} failed with {}", what, describe_status(code))), code_(code) {}

std::string describe_status(cl_int code) {
  switch (code) {
#define SLUICE_NAME(name) \
  case name:              \
    return fmt::format(#name " ({})", code);
    SLUICE_NAME(CL_DEVICE_NOT_FOUND)
    SLUICE_NAME(CL_DEVICE_NOT_AVAILABLE)
    SLUICE_NAME(CL_COMPILER_NOT_AVAILABLE)
    SLUICE_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    SLUICE_NAME(CL_OUT_OF_RESOURCES)
    SLUICE_NAME(CL_OUT_OF_HOST_MEMORY)
    SLUICE_NAME(CL_BUILD_PROGRAM_FAILURE)
    SLUICE_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    SLUICE_NAME(CL_INVALID_VALUE)
    SLUICE_NAME(CL_INVALID_CONTEXT)
    SLUICE_NAME(CL_INVALID_COMMAND_QUEUE)
    SLUICE_NAME(CL_INVALID_BINARY)
    SLUICE_NAME(CL_INVALID_BUILD_OPTIONS)
    SLUICE_NAME(CL_INVALID_KERNEL_ARGS)
    SLUICE_NAME(CL_INVALID_WORK_GROUP_SIZE)
    SLUICE_NAME(CL_INVALID_BUFFER_SIZE)
    SLUICE_NAME(CL_PLATFORM_NOT_FOUND_KHR)
#undef SLUICE_NAME
    default:
      return fmt::format("OpenCL error {}", code);
  }
}

}  // namespace sluice::opencl
