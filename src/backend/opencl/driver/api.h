// OpenCL is reached only through this table, which is filled at run time.
#pragma once

#include <CL/cl.h>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

// Each function with its slot in a driver's dispatch table, as in CL/cl_icd.h. That header cannot be included
// here, since on Windows it brings Direct3D's.
// clang-format off
#define SLUICE_OPENCL_FUNCTIONS(X)                                                                          \
  X(clGetPlatformIDs, 0) X(clGetPlatformInfo, 1) X(clGetDeviceIDs, 2) X(clGetDeviceInfo, 3)                 \
  X(clCreateContext, 4) X(clReleaseContext, 7) X(clCreateCommandQueue, 9) X(clReleaseCommandQueue, 11)      \
  X(clCreateBuffer, 14) X(clReleaseMemObject, 18) X(clEnqueueFillBuffer, 102) X(clEnqueueReadBuffer, 48)    \
  X(clEnqueueWriteBuffer, 49) X(clEnqueueMapBuffer, 56) X(clEnqueueUnmapMemObject, 58)                      \
  X(clCreateProgramWithSource, 26) X(clCreateProgramWithBinary, 27) X(clBuildProgram, 30)                   \
  X(clGetProgramInfo, 32) X(clGetProgramBuildInfo, 33) X(clReleaseProgram, 29)                              \
  X(clCreateKernel, 34) X(clGetKernelWorkGroupInfo, 40) X(clSetKernelArg, 38) X(clReleaseKernel, 37)        \
  X(clEnqueueNDRangeKernel, 59) X(clEnqueueMarkerWithWaitList, 105) X(clFlush, 46) X(clFinish, 47)          \
  X(clGetEventInfo, 42) X(clReleaseEvent, 44)
// clang-format on

namespace sluice::opencl {

struct Api {
#define SLUICE_DECLARE(name, slot) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
  SLUICE_OPENCL_FUNCTIONS(SLUICE_DECLARE)
#undef SLUICE_DECLARE
};

// Finds every function in an ICD loader, or in a vendor's driver. Throws runtime_error for one that is
// missing.
std::shared_ptr<const Api> resolve_api(const std::function<void*(const char* name)>& find);

// A call into the driver failed, or a kernel did.
class ClError : public std::runtime_error {
 public:
  ClError(std::string_view what, cl_int code);
  cl_int code() const { return code_; }

 private:
  cl_int code_;
};

// "CL_OUT_OF_RESOURCES (-5)"
std::string describe_status(cl_int code);

inline void check(cl_int status, std::string_view what) {
  if (status != CL_SUCCESS) throw ClError(what, status);
}

// Owns one OpenCL object. The Api must outlive the handle.
template <class Pointer>
class Handle {
 public:
  using Release = cl_int(CL_API_CALL*)(Pointer);

  Handle() = default;
  Handle(Pointer object, Release release) : object_(object, release) {}
  Pointer get() const { return object_.get(); }

 private:
  std::unique_ptr<std::remove_pointer_t<Pointer>, Release> object_{nullptr, nullptr};
};

using Buffer = Handle<cl_mem>;
using Event = Handle<cl_event>;
using Program = Handle<cl_program>;

// Reads text through one of the clGet...Info functions.
template <class Getter, class... Subject>
std::string query_text(Getter get, Subject... subject) {
  std::size_t size = 0;
  if (get(subject..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::string text(size + 1, '\0');
  if (get(subject..., size, text.data(), nullptr) != CL_SUCCESS) return {};
  text.resize(text.find('\0'));
  return text;
}

}  // namespace sluice::opencl
