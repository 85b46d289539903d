// The ways in which phones hide their drivers.
// SHIM_LOADER=PATH, SHIM_VENDORS=FILE  it has a loader and a driver of its own, which the system's lacks
// SHIM_HIDDEN=1                        it has no platform until it is switched on as on a Pixel, or is
//                                      opened through the linker's namespace
// SHIM_SILENT=1                        clGetPlatformIDs never returns
#include <unistd.h>
#include <atomic>
#include "shim.h"

namespace {

std::atomic<bool>& is_revealed() {
  static std::atomic<bool> revealed;
  return revealed;
}

}  // namespace

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  while (shim::setting("SHIM_SILENT")) pause();
  if (shim::setting("SHIM_HIDDEN") && !is_revealed()) return -1001;
  if (const auto vendors = shim::setting("SHIM_VENDORS")) setenv("OCL_ICD_VENDORS", vendors->c_str(), 1);
  return REAL(clGetPlatformIDs)(room, platforms, count);
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* devices,
                           void(CL_CALLBACK* notify)(const char*, const void*, size_t, void*), void* data,
                           cl_int* status) {
  return REAL(clCreateContext)(properties, count, devices, notify, data, status);
}

extern "C" {

void enableOpenCL() {
  is_revealed() = true;
}

void* loadOpenCLPointer(const char* name) {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&is_revealed), &self);
  return dlsym(dlopen(self.dli_fname, RTLD_NOW), name);
}

void* __loader_android_get_exported_namespace(const char* /*name*/) {
  return &is_revealed();
}

void* android_dlopen_ext(const char* path, int flags, const void* /*info*/) {
  is_revealed() = true;
  return dlopen(path, flags);
}
}
