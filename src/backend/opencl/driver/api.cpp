#include "backend/opencl/driver/api.h"

#include <CL/cl_ext.h>
#include <fmt/format.h>

namespace sluice::opencl {

std::shared_ptr<const Api> resolve_api(const std::function<void*(const char*)>& find) {
  auto api = std::make_shared<Api>();
#define SLUICE_RESOLVE(name)                                      \
  api->name = reinterpret_cast<decltype(api->name)>(find(#name)); \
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
