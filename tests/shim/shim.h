// A stand-in for the OpenCL loader that injects faults. It links the real one, and overrides a few calls.
// Tests pass it as --opencl-loader, and steer it by the SHIM_ variables that each file lists.
#pragma once

#include <CL/cl.h>
#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <string>

// The real loader's version of a function.
#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(shim::real_loader(), #name))

namespace shim {

inline void* real_loader() {
  const char* copy = std::getenv("SHIM_LOADER");
  return dlopen(copy ? copy : "libOpenCL.so.1", RTLD_NOW);
}

inline std::optional<std::string> setting(const char* name) {
  const char* value = std::getenv(name);
  return value ? std::optional<std::string>(value) : std::nullopt;
}

inline std::optional<double> number(const char* name) {
  const auto value = setting(name);
  return value ? std::optional(std::stod(*value)) : std::nullopt;
}

// Whether the folder SHIM_FAULTS has a file of this name.
inline bool has_fault(const char* name) {
  const auto folder = setting("SHIM_FAULTS");
  return folder && std::ifstream(*folder + '/' + name);
}

// Its place among the first platform's devices.
std::size_t number_of(cl_device_id device);

inline cl_device_id device_of(cl_context context) {
  std::array<cl_device_id, 1> devices{};
  REAL(clGetContextInfo)(context, CL_CONTEXT_DEVICES, sizeof devices, devices.data(), nullptr);
  return devices[0];
}

// Rewrites a program for AMD's compiler so that PoCL can run it, if SHIM_WAVE is set.
void emulate_radeon(std::string& source);

}  // namespace shim
